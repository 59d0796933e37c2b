"""Question 2: why rewards are discounted."""

from fractions import Fraction

from autograder.authoring.written import (
    Choice,
    Exact,
    Fields,
    Formula,
    Math,
    NumberAnswer,
    Parameters,
    Part,
    Point,
    Prose,
    Question,
    Random,
    Section,
    decimal,
    require,
    tex,
)
from autograder.library.sheets.editions import widened
from reference.mdp import MDP, solve

INTRO = [
    "An agent lives through an endless sequence $s_0, a_0, s_1, a_1, \\dots$ and receives "
    "$r_t = R(s_t, a_t, s_{t+1})$ at step $t$. We want one number, $U$, for how good that sequence is."
]

WHY = Part(
    "2.a",
    [r"Give two reasons, a sentence each, not to use the plain sum $U = \sum_{t=0}^{\infty} r_t$."],
    prose=Prose(
        [
            "The sum may be infinite or have no limit, and then two sequences cannot be compared even when "
            "one is plainly better. It also counts a distant reward the same as one now, although a reward "
            "now can be put to use sooner and the future may never come."
        ],
        [
            "The sum can diverge, so that utilities cannot be compared.",
            "A second, different reason: it ignores when a reward comes, or that the future is uncertain.",
        ],
    ),
    points=2,
)


def bound(end: str) -> Formula:
    """The value of receiving the smallest or the largest reward for ever."""
    ranges = [
        (-7, -2, Fraction(1, 3)),
        (-3, 5, Fraction(9, 10)),
        (2, 11, Fraction(2, 7)),
        (1, 4, Fraction(3, 5)),
    ]

    def for_ever(at: Point) -> Fraction:
        return Fraction(solve(MDP({0: {"stay": [(1, 0, at[f"R_{end}"])]}}, at["gamma"])).V[0])

    variables = ["R_min", "R_max", "gamma"]
    return Formula(
        f"R_{end}/(1 - gamma)",
        rf"\frac{{R_{{\{end}}}}}{{1 - \gamma}}",
        variables,
        lambda: [dict(zip(variables, values)) for values in ranges],
        for_ever,
        bound="lower" if end == "min" else "upper",
    )


BOUNDS = Part(
    "2.b",
    [
        r"Let every reward lie between the finite constants $R_{\min}$ and $R_{\max}$, and let "
        r"$0 < \gamma < 1$. Prove that $U = \sum_{t=0}^{\infty} \gamma^t r_t$ is finite. Give the tightest "
        "`lower` and `upper` bounds on it, in terms of `R_min`, `R_max` and `gamma`."
    ],
    Fields({"lower": bound("min"), "upper": bound("max")}),
    [
        r"Put $R_{\min}$ or $R_{\max}$ for every reward, and sum the geometric series "
        r"$\sum_t \gamma^t = \frac{1}{1 - \gamma}$. A constant sequence reaches each bound."
    ],
    Prose(
        [
            r"Let $M = \max(|R_{\min}|, |R_{\max}|)$. Then $|\gamma^t r_t| \le M\gamma^t$, a geometric "
            r"series that converges because $\gamma < 1$, so $U$ converges absolutely. Since "
            r"$\gamma^t > 0$, the bounds on each reward carry over to the sum:",
            Math(
                r"\frac{R_{\min}}{1 - \gamma} = \sum_{t=0}^{\infty} \gamma^t R_{\min} \le U "
                r"\le \sum_{t=0}^{\infty} \gamma^t R_{\max} = \frac{R_{\max}}{1 - \gamma}"
            ),
        ],
        [
            "Bounds each term from both sides.",
            r"Sums the geometric series, and says that this needs $\gamma < 1$.",
            "Concludes that the discounted sum is finite.",
        ],
    ),
    points=7,
    notes=["Any looser bound is true as well, so we ask for the tightest."],
)


def work(given: Parameters) -> list[Section]:
    early, late, ratio = given["early_step"], given["late_step"], given["times_as_good"]
    gap, more = late - early, given["even_more"]
    gamma = Exact(f"{ratio}^(-1/{gap})", f"{ratio}^{{-1/{gap}}}", ratio ** (-1 / gap))
    preference = (
        rf"With $U = \sum_t \gamma^t r_t$, suppose that a reward of $+1$ at step ${early}$ is {ratio} times "
        f"as good as a reward of $+1$ at step ${late}$."
    )
    which = Part(
        "2.c",
        [r"What is $\gamma$? Round to 3 decimal places."],
        NumberAnswer(gamma, places=3),
        [
            Math(
                rf"\gamma^{{{early}}} = {ratio}\,\gamma^{{{late}}} \quad\Rightarrow\quad \gamma^{{{gap}}} = "
                rf"{tex(Fraction(1, ratio), fraction=True)} \quad\Rightarrow\quad \gamma = {gamma.latex} "
                rf"\approx {decimal(Fraction(gamma.approximately), 3, pad=True)}"
            )
        ],
        points=3,
    )
    change = Part(
        "2.d",
        [
            f"You change your mind: the earlier reward is **{'more' if more else 'less'}** than {ratio} "
            r"times as good as the later one. Should $\gamma$ increase or decrease?"
        ],
        Choice(["increase", "decrease"], ["decrease" if more else "increase"], SYNONYMS),
        [
            rf"The earlier reward is $\gamma^{{-{gap}}}$ times as good, which grows as $\gamma$ falls: "
            r"the smaller $\gamma$, the less patient the agent."
        ],
        points=2,
    )
    return [Section("2. Discounting", INTRO, [WHY, BOUNDS]), Section("", [preference], [which, change])]


SYNONYMS = {
    **dict.fromkeys(["increases", "increased", "raise", "higher", "larger", "up"], "increase"),
    **dict.fromkeys(["decreases", "decreased", "lower", "reduce", "smaller", "down"], "decrease"),
}


def check(given: Parameters) -> None:
    require(0 <= given["early_step"] < given["late_step"], "early_step must be from 0 to below late_step")
    require(given["times_as_good"] >= 2, "times_as_good must be at least 2")


def draw(random: Random) -> Parameters:
    early = random.integer(2, 9)
    return {
        "early_step": early,
        "late_step": early + random.integer(3, 9),
        "times_as_good": random.integer(2, 6),
        "even_more": random.choice([True, False]),
    }


QUESTION = Question(
    "discounting",
    work,
    {"early_step": 5, "late_step": 10, "times_as_good": 2, "even_more": True},
    draw,
    check=check,
)


def draw_ratio(random: Random) -> Parameters:
    """No power of the original's 2, which could give the original's discount again."""
    return {"times_as_good": random.choice([3, 5, 6, 7])}


WIDENED = widened(QUESTION, draw_ratio)
