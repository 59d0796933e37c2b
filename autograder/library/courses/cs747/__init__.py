"""task1.py, of the bandit assignment in IIT Bombay's CS747, from 2022 on. Only the pulls can be observed."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from autograder.authoring.code import Call, Course, Draw, Form, Function, Style
from autograder.authoring.loops import Group, Loop, Plan, World, loop_algorithm
from reference import bandit_agents, confidence
from reference.bandit_agents import kl_ucb_choice, thompson_choice, ucb_choice, ucb_constants

FILES = ("task1.py",)
ANY_CONSTANT = Form.replacing({ucb_constants: lambda: (0.4, 8.1)})
ANY_PRIOR = (0.7, 1.6)  # Another sensible prior changes the chance of an upset by no more than this.
BOUND = "each pull has the highest upper bound, however the bound's details are chosen"
BELIEF = "each arm is pulled as often as a draw from its belief is the highest"
BanditRun = tuple[Group, Sequence[float], int]  # The arms' means, and the number of pulls.


def _rewards(mean: float) -> list[int]:
    """Twenty in turn, with the wins spread evenly and the first of them early."""
    wins = round(20 * mean)
    return [int(k * wins % 20 < wins) for k in range(20)]


def _plan(run: BanditRun, claim: str, choose: Callable[..., Any] | None, **options: Any) -> Plan:
    group, means, steps = run
    paid = [_rewards(mean) for mean in means]
    world = World(
        [{a: [(0, r, False) for r in paid[a]] for a in range(len(means))}], [(0, steps, "unflagged")]
    )
    plan = Plan(group, world, {"arms": len(means), "steps": steps}, claim, **options)
    if group != "visible" or choose is None:
        return plan

    def situation(s: int, tries: tuple[int, ...]) -> Any:
        return choose(
            [(n // 20 * sum(paid[a]) + sum(paid[a][: n % 20]), n) for a, n in enumerate(tries)], steps
        )

    return plan._replace(situations=situation, most_tries=steps)


def _hidden_runs(draw: Draw, steps: int) -> list[BanditRun]:
    return [
        ("hidden", draw.shuffled([0.8, draw.pick((0.5, 0.6)), 0.2]), steps),
        ("edge", draw.shuffled([0.0, 0.0, 0.25]), steps),
        ("properties", draw.shuffled([0.1, 0.2, 0.3, 0.5, 0.9]), steps // 2),
    ]


def _bound_plans(
    choose: Callable[..., Any], shown: Sequence[BanditRun], loop: Loop, draw: Draw, visible: bool
) -> Iterator[Plan]:
    for run in shown if visible else _hidden_runs(draw, 1000):
        yield _plan(run, BOUND, choose, free_choices=2 * len(run[1]))


def _belief_plans(loop: Loop, draw: Draw, visible: bool) -> Iterator[Plan]:
    shown: list[BanditRun] = [
        ("visible", (0.2, 0.8), 60),
        ("visible", (0.9, 0.3), 60),
        ("visible", (0.55, 0.55), 140),
    ]
    for run in shown if visible else [("hidden", (0.55, 0.55), 400), *_hidden_runs(draw, 400)]:
        schedule = ANY_PRIOR if len(run[1]) == 2 else (0.0, ANY_PRIOR[1])
        yield _plan(run, BELIEF, thompson_choice, free_choices=len(run[1]), schedule=schedule)


CODE = """\
agent = {}(num_arms=arms, horizon=steps)
for _ in range(steps):
    arm = agent.give_pull()
    agent.get_reward(arm, pull(arm))"""


def graded(name: str, loop: Loop, doc: str) -> Function:
    call = Call(CODE.format(name), {"pull": "environment(pull)"}, "recorded(pull, None)")
    return Function(
        name, loop_algorithm(loop._replace(tables=()), doc, returns="one arm at each pull"), [call]
    )


UCB_RUNS: list[BanditRun] = [
    ("visible", (0.1, 0.9), 200),
    ("visible", (0.9, 0.0), 400),
    ("visible", (0.3, 0.7), 120),
    ("visible", (0.05, 0.0), 130),
]
KL_RUNS: list[BanditRun] = [
    ("visible", (0.1, 0.9), 150),
    ("visible", (0.3, 0.0), 300),
    ("visible", (0.9, 0.6), 100),
    ("visible", (0.05, 0.0), 100),
]
COURSE = Course(
    "cs747",
    "Bandit algorithms",
    FILES,
    [
        graded(
            "UCB",
            Loop(
                bandit_agents.ucb,
                partial(_bound_plans, ANY_CONSTANT.steps(ucb_choice), UCB_RUNS),
                readings=["other-ucb-constants"],
            ),
            "Pulls an arm that maximises its mean plus sqrt(c ln(t) / pulls), for one constant c.",
        ),
        graded(
            "KL_UCB",
            Loop(bandit_agents.kl_ucb, partial(_bound_plans, kl_ucb_choice, KL_RUNS)),
            "Pulls an arm with the largest q such that pulls * KL(mean, q) <= ln(t) + c ln(ln(t)).",
        ),
        graded(
            "Thompson_Sampling",
            Loop(bandit_agents.thompson, _belief_plans),
            "Pulls the arm with the highest draw from Beta(successes + 1, failures + 1).",
        ),
    ],
    styles=[
        Style(
            "bounds",
            {
                "task1.py": Path(__file__).parent / "styles" / "bounds.py",
                "ours.py": Path(confidence.__file__),
            },
        )
    ],
)
