"""Question 3.b: a Bayes net of weather, mood and flower picking."""

from fractions import Fraction

from autograder.authoring.written import (
    Graph,
    Math,
    NumberAnswer,
    Parameters,
    Part,
    Prose,
    Question,
    Random,
    Section,
    Tabular,
    require,
    tex,
    yes_no,
)
from reference.probability import BayesNet, RandomVariable, edges, independent, marginal, probability

CHANCES = {
    "sunny": Fraction(2, 5),
    "happy_if_sunny": Fraction(4, 5),
    "happy_if_rainy": Fraction(1, 2),
    "pick_if_happy": Fraction(4, 5),
    "pick_if_unhappy": Fraction(1, 5),
}
INTRO = [
    "The weather, sunny or rainy ($S$), affects how likely Ethan is to be happy ($H$). His mood alone "
    "decides how likely he is to go and pick a flower ($P$)."
]


def net_of(given: Parameters) -> BayesNet:
    return {
        "S": RandomVariable((), {(): given["sunny"]}),
        "H": RandomVariable(("S",), {(True,): given["happy_if_sunny"], (False,): given["happy_if_rainy"]}),
        "P": RandomVariable(("H",), {(True,): given["pick_if_happy"], (False,): given["pick_if_unhappy"]}),
    }


def inference(given: Parameters, net: BayesNet) -> Part:
    events = [name.replace("_if_", r"} \mid \text{") for name in CHANCES]
    table = Tabular([], [[rf"$\Pr(\text{{{e}}})$", f"${tex(given[n])}$"] for e, n in zip(events, CHANCES)])
    posterior = probability(net, {"S": True}, {"P": True})
    pick = {sunny: probability(net, {"P": True}, {"S": sunny}) for sunny in (True, False)}

    def summing_out_mood(weather: str) -> str:
        happy = given[f"happy_if_{weather}"]
        return (
            rf"\Pr(\text{{pick}} \mid \text{{{weather}}}) &= {tex(happy)} \cdot "
            f"{tex(given['pick_if_happy'])} "
            rf"+ {tex(1 - happy)} \cdot {tex(given['pick_if_unhappy'])} = {tex(pick[weather == 'sunny'])}"
        )

    sunny_term = rf"{tex(given['sunny'])} \cdot {tex(pick[True])}"
    steps = [
        summing_out_mood("sunny"),
        summing_out_mood("rainy"),
        rf"\Pr(\text{{pick}}) &= {sunny_term} + {tex(1 - given['sunny'])} \cdot {tex(pick[False])} "
        f"= {tex(marginal(net, {'P': True}))}",
        rf"\Pr(\text{{sunny}} \mid \text{{pick}}) &= "
        rf"\frac{{{sunny_term}}}{{{tex(marginal(net, {'P': True}))}}} "
        f"= {tex(posterior)}",
    ]
    return Part(
        "3.b.iii",
        [
            r"Find $\Pr(\text{sunny} \mid \text{pick})$ from the table, exactly or to 3 decimal places. Show "
            "every step.",
            table,
        ],
        NumberAnswer(posterior, places=3),
        prose=Prose(
            ["Sum out his mood for each kind of weather, then use Bayes' rule.", Math(r" \\ ".join(steps))],
            [
                "Sums out happiness to get the chance of picking in each kind of weather.",
                "Weights each by the chance of that weather.",
                "Divides by the total chance of picking.",
            ],
        ),
        points=7,
    )


def work(given: Parameters) -> list[Section]:
    net = net_of(given)
    names = {"sunny": "S", "weather": "S", "happy": "H", "happiness": "H", "mood": "H", "pick": "P"}
    structure = Part(
        "3.b.i",
        ["Draw the Bayes net of `S`, `H` and `P`, from causes to effects. Type each edge as `X -> Y`."],
        Graph(sorted(net), edges(net), names),
        [
            "Each variable's parents are those that affect it directly. The weather acts only through his "
            "mood."
        ],
    )
    independence = Part(
        "3.b.ii",
        [
            "Once we know whether Ethan is happy, are the weather and his picking independent? Explain by "
            "intuition, not by the rules for active and inactive triples."
        ],
        yes_no(independent(net, "S", "P", given="H"), claim="independent"),
        prose=Prose(
            [
                "The weather matters to picking only by changing his mood. Once the mood is known, the "
                "weather has nothing more to tell: a happy Ethan is as likely to pick in the rain as in the "
                "sun."
            ],
            [
                "Says that the weather acts only through happiness.",
                "Concludes that, given happiness, it adds no information, without appeal to triples.",
            ],
        ),
        points=2,
    )
    return [Section("", INTRO, [structure, independence, inference(given, net)])]


def check(given: Parameters) -> None:
    for name in CHANCES:
        require(0 < given[name] < 1, f"{name} must be above 0 and below 1")


def draw(random: Random) -> Parameters:
    ranges = [(2, 8), (6, 9), (1, 5), (6, 9), (1, 4)]
    return {name: random.fraction(low, high, 10) for name, (low, high) in zip(CHANCES, ranges)}


def acceptable(given: Parameters) -> bool:
    """The answer is well apart from what the usual slips give: the prior, the reverse, or the mood."""
    net = net_of(given)
    sunny, pick = {"S": True}, {"P": True}
    slips = [given["sunny"], probability(net, pick, sunny), probability(net, sunny, {"H": True})]
    posterior = probability(net, sunny, pick)
    return given["sunny"] != Fraction(1, 2) and all(abs(posterior - x) > Fraction(1, 100) for x in slips)


QUESTION = Question("weather", work, CHANCES, draw, acceptable, check)
