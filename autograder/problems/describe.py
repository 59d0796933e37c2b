"""A problem and its solution as blocks of a document."""

from collections.abc import Mapping, Sequence

from autograder.documents import content
from autograder.documents.content import Block, Document, Text, literal, tex
from autograder.problems.problem import Dynamics, Problem, Spot
from reference import planning
from reference.mdp import Approximation, Solution, Swept
from reference.types import Number, Values

MOST_VALUES_ACROSS = 12  # A wider grid shows only its arrows.
MOST_SWEEPS_SHOWN, MOST_STATES_ACROSS = 12, 8


def drawing(
    world: Dynamics, V: Values | None = None, actions: Mapping[str, Sequence[str]] = {}, caption: Text = ""
) -> content.Grid:
    height, width = len(world.layout), len(world.layout[0])
    roomy = width <= MOST_VALUES_ACROSS

    def square(spot: Spot) -> content.Square:
        if spot.state is None:
            return content.Square(wall=True)
        if spot.pays and spot.ends:
            return content.Square(spot.label, spot.pays, terminal=True)
        arrows = [world.arrows[a] for a in actions.get(spot.state, ()) if a in world.arrows]
        has_value = V is not None and roomy and not spot.ends
        value = f"${content.decimal(V[spot.state], 2, pad=True)}$" if V and has_value else spot.pays
        label = spot.label if roomy or spot.ends or V is None else ""
        return content.Square(label, value, arrows, terminal=spot.ends, shaded=spot.start)

    squares = [[square(spot) for spot in row] for row in world.layout]
    if not world.rules:
        return content.Grid(squares, caption)
    return content.Grid(
        squares, caption, [str(x + 1) for x in range(width)], [str(height - y) for y in range(height)]
    )


def solution_document(
    problem: Problem, result: Solution | Swept | Approximation, k: int | None, with_long_values: bool
) -> Document:
    """The optimum, or the result of `k` sweeps."""
    places = result.places if isinstance(result, Approximation) else 6
    T, V, gamma = problem.mdp.transitions, result.V, problem.mdp.gamma
    name = "V^*" if k is None else f"V_{{{k}}}"
    which = "Optimal actions" if k is None else "Best actions in the last sweep"
    blocks: list[Block] = []
    if problem.world.layout:
        blocks.append(drawing(problem.world, V, result.best_actions, f"${name}$ and the {which.lower()}"))
    if (
        k
        and k <= MOST_SWEEPS_SHOWN
        and len(T) <= MOST_STATES_ACROSS
        and all(map(content.is_short, V.values()))
    ):
        trace = enumerate(planning.value_trace(problem.mdp.P, gamma, k))
        rows = [[f"$V_{{{i}}}$", *(f"${tex(value)}$" for value in row.values())] for i, row in trace]
        blocks.append(content.Tabular(["", *map(literal, T)], rows))
    long = {s: value for s, value in V.items() if not content.is_short(value)}
    columns: dict[Text, Sequence[Text]] = {
        "State": [literal(s) for s in T],
        f"${name}$": ["" if s in long else _fraction(V[s]) for s in T],
        "Decimal": [content.decimal(V[s], places, pad=True) for s in T],
        which: [", ".join(map(literal, result.best_actions[s])) if T[s] else "(terminal)" for s in T],
    }
    if isinstance(result, Approximation):
        del columns[f"${name}$"]
        long = {}
        blocks.append(
            f"Each value is proved to be within {content.decimal(result.bound, places + 3)} of $V^*$. Every "
            "optimal action is listed, and so is any that comes too close to it to be ruled out."
        )
    if not problem.world.has_actions:
        del columns[which]
    needs_policy = (
        isinstance(result, Solution) and gamma == 1 and any(a[1:] for a in result.best_actions.values())
    )
    if isinstance(result, Solution) and needs_policy:
        columns["An optimal policy"] = [literal(result.policy.get(s, "")) for s in T]
    blocks.append(content.Tabular(list(columns), list(zip(*columns.values()))))
    if needs_policy:
        blocks.append(
            r"At $\gamma = 1$, some ways of choosing among tied actions may circle for ever "
            "and earn less than $V^*$. The policy in the last column earns it."
        )
    if long and with_long_values:
        lines = (f"{s} = {content.exact(value)}" for s, value in long.items())
        blocks += [content.Heading("Exact values too long for the table", 2), content.Code("\n".join(lines))]
    elif long:
        blocks.append(
            "A blank is a fraction too long for the table. `--format json` prints each one in full."
        )
    return Document(literal(problem.title), blocks, rf"{len(T):,} states, $\gamma = {tex(gamma)}$")


def _fraction(value: Number) -> Text:
    return f"${tex(value, fraction=True)}$"
