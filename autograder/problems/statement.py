"""What the handout says of an MDP."""

from collections.abc import Sequence

from autograder.documents import content
from autograder.documents.content import Block, Text, literal
from autograder.problems.describe import drawing
from autograder.problems.exercise import Show
from autograder.problems.problem import EXIT, Dynamics
from autograder.questions import mdp_graph
from autograder.questions.algebra import formula_tex
from autograder.questions.figures import without_column
from autograder.questions.whiteboard import all_actions
from reference.types import Table

MOST_NODES, MOST_EDGES = 10, 20  # A larger graph is harder to read than its table.
MOST_SINGLE_ROWS = 30  # Past this, the outcomes of an action share a row.
MOST_TRANSITIONS = 240  # About three pages. Past this a model is summarised.
MOST_NAMES, EXAMPLES = 24, 4


def is_large(world: Dynamics) -> bool:
    return not world.rules and _size(world.as_told()) > MOST_TRANSITIONS


def _size(P: Table) -> int:
    return sum(len(outcomes) for s in P for outcomes in P[s].values())


def statement(world: Dynamics, show: Show | None, has_figure: bool) -> list[Block]:
    """All that a student needs to know of the MDP, but for the discount. The default depends on its size."""
    P = world.as_told()
    if show == "none":
        return []
    if world.rules:
        pictures = [] if show == "table" else [drawing(world)]
        return [*pictures, *([] if show == "drawing" else [content.Items(world.rules)])]
    blocks: list[Block] = []
    if world.layout and show != "table":
        blocks.append(drawing(world))
        if named := [f"{literal(a)} is {way}" for a, way in world.arrows.items() if a.lower() != way]:
            blocks.append(f"Of the actions, {', '.join(named)}.")
    elif (
        show == "drawing"
        or (show == "all" and len(P) <= MOST_NODES)
        or (not show and not has_figure and _is_small(P))
    ):
        blocks.append(mdp_graph(P, has_actions=world.has_actions))
    if show == "summary":
        return [*blocks, _summary(world), _conventions(world)]
    if not show and is_large(world):
        blocks += [_summary(world), _by_action(world, _examples(P), "Some of the transitions")]
    elif show != "drawing":
        pairs = [(s, a) for s in P for a in P[s]]
        blocks.append(_by_transition(world) if _size(P) <= MOST_SINGLE_ROWS else _by_action(world, pairs))
    if world.state_rewards:
        blocks.append(_state_rewards(world))
    return [*blocks, _conventions(world)]


def _is_small(P: Table) -> bool:
    return len(P) <= MOST_NODES and _size(P) <= MOST_EDGES


def _by_transition(world: Dynamics) -> content.Tabular:
    P, given = world.as_told(), "s,a" if world.has_actions else "s"
    rows = [
        [literal(s), literal(a), literal(s2), f"${formula_tex(p)}$", f"${formula_tex(r)}$"]
        for s in P
        for a in P[s]
        for p, s2, r, _ in P[s][a]
    ]
    table = content.Tabular(
        ["$s$", "$a$", "$s'$", f"$T({given},s')$", f"$R({given},s')$"], rows, row_headers=3
    )
    table = without_column(table, table.header[-1]) if world.state_rewards else table
    return table if world.has_actions else without_column(table, "$a$")


def _by_action(world: Dynamics, pairs: Sequence[tuple[str, str]], caption: Text = "") -> content.Tabular:
    P = world.as_told()

    def outcomes(s: str, a: str) -> Text:
        return ";  ".join(
            f"{literal(s2)}: ${formula_tex(p)}$" + ("" if world.state_rewards else f", ${formula_tex(r)}$")
            for p, s2, r, _ in P[s][a]
        )

    heading = "$s'$: probability" + ("" if world.state_rewards else ", reward")
    rows = [[literal(s), literal(a), outcomes(s, a)] for s, a in pairs]
    table = content.Tabular(["$s$", "$a$", heading], rows, caption, row_headers=2)
    return table if world.has_actions else without_column(table, "$a$")


def _examples(P: Table) -> list[tuple[str, str]]:
    pairs = [(s, a) for s in P for a in P[s] if len(P[s][a]) <= MOST_NAMES]
    return pairs[:: max(1, len(pairs) // EXAMPLES)][:EXAMPLES]


def _state_rewards(world: Dynamics) -> Block:
    R = world.state_rewards
    if len(R) <= MOST_NODES:
        return content.Tabular(
            ["$s$", *map(literal, R)], [["$R(s)$", *(f"${formula_tex(r)}$" for r in R.values())]]
        )
    groups: dict[str, list[str]] = {}
    for s, r in R.items():
        groups.setdefault(formula_tex(r), []).append(s)
    *named, commonest = sorted(groups, key=lambda r: len(groups[r]))
    lines = [f"$R(s) = {r}$ in {', '.join(map(literal, groups[r]))}." for r in named]
    return content.Items([*lines, f"$R(s) = {commonest}$ in every {'other ' if named else ''}state."])


def names(every: Sequence[str]) -> Text:
    if all(name.removeprefix("-").isdecimal() for name in every):
        every = sorted(every, key=int)
    shown = every if len(every) <= MOST_NAMES else [*every[:6], "...", *every[-2:]]
    return ", ".join(map(literal, shown))


def _summary(world: Dynamics) -> Text:
    P = world.as_told()
    actions = all_actions(P)
    words = f"There are {len(P):,} states: {names(list(P))}."
    return f"{words} The actions are {names(actions)}." if world.has_actions else words


def _conventions(world: Dynamics) -> Text:
    P = world.as_told()
    ends = names([s for s in P if not P[s]])
    if world.state_rewards:
        last = f" An episode ends in {ends}, where the value is $R(s)$." if ends else ""
        if world.has_actions and len(world.transitions) > len(P):
            last += f" Where you are asked for an action there, write {EXIT}."
        return f"The reward $R(s)$ is received in each state $s$, before the step out of it.{last}"
    pays = any(r != 0 for s in P for a in P[s] for _, _, r, _ in P[s][a])
    arrival = "A reward arrives with its transition." if pays else "There are no rewards."
    return f"{arrival} Terminal, and worth 0: {ends}." if ends else arrival
