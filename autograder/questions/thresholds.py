"""Exercises in which the discount or another number of the MDP is a variable.

The table and the discount hold the variables of `reference.rational`. `known` has the other numbers that
students may type by name.
"""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import count, pairwise
from math import lcm
from typing import Any

from autograder.documents import content
from autograder.documents.content import Block, Text
from autograder.questions.algebra import formula_tex, formula_text, is_constant, polynomial_tex, symbol
from autograder.questions.own import VariableRange, rounding_allowed, sample_points
from autograder.questions.policies import AnyPolicy, process_of
from autograder.questions.whiteboard import Worked, lines, live_states, name
from autograder.questions.wrong_answers import with_wrong
from autograder.written import answers
from autograder.written.answers import exact_tex, exact_text, label_text
from autograder.written.sheets.model import require
from reference import parametric, planning
from reference.algebraic import Real, Root
from reference.parametric import Interval, Stretch
from reference.radicals import terms
from reference.rational import value_at
from reference.reachability import neighbourhood
from reference.types import Number, Policy, State, Table, Values

MOST_STATES, MOST_STATES_IF_LINEAR = 32, 64  # That the question's own states can lead to.
LONGEST_FORMULA = 160  # Characters of LaTeX in a line of working.
LONGEST_ANSWER = 400  # Characters that a student would type.
MOST_STRETCHES_SHOWN, MOST_ACTIONS_ACROSS = 6, 8
PLOT_POINTS = 120
END_PLACES = 60


def _within_reach(P: Table, gamma: Number, states: Sequence[State]) -> Table:
    """A variable reward keeps every formula linear. Any other raises their degree with each state."""
    P = neighbourhood(P, states)
    shares = [gamma, *(outcome[0] for s in P for a in P[s] for outcome in P[s][a])]
    most = MOST_STATES_IF_LINEAR if all(map(is_constant, shares)) else MOST_STATES
    size = len(live_states(P))
    require(
        size <= most, f"the answer depends on {size:,} states, and a formula is found for at most {most}."
    )
    return P


def _end(x: Real) -> Any:
    """In closed form, where it has one."""
    if not isinstance(x, Root):
        return x
    near, (constant, *middle, leading) = x.approximation(END_PLACES), x.coefficients
    if (radical := x.as_radical()) is not None:
        below = lcm(*(c.denominator for c in terms(radical).values()))
        if below == 1:
            return radical
        above = radical * below
        return answers.Exact(
            f"({exact_text(above)})/{below}", rf"\frac{{{exact_tex(above)}}}{{{below}}}", near
        )
    if any(middle):
        return answers.Exact(content.decimal(near, 12), content.decimal(near, 6, pad=True) + r"\ldots", near)
    power, sign, degree = abs(Fraction(constant, leading)), "-" if near < 0 else "", len(middle) + 1
    typed = f"{sign}({content.show(power)})^(1/{degree})"
    return answers.Exact(typed, rf"{sign}\left({content.tex(power)}\right)^{{1/{degree}}}", near)


def _end_tex(x: Real) -> str:
    return exact_tex(_end(x))


def optimal_range(
    P: Table,
    gamma: Number,
    variable: str,
    span: VariableRange,
    actions: Policy,
    places: int = 2,
    known: Mapping[str, Fraction] = {},
) -> Worked:
    """The values of the variable for which all these actions, by state, are optimal."""
    P = _within_reach(P, gamma, list(actions))
    found = parametric.stretches(P, gamma, variable, span.low, span.high)
    # A tie at the very edge of the range, as at γ = 0, is an end like any other: it may be left out.
    edges = (span.low, span.low), (span.high, span.high)
    pieces = [piece for piece in parametric.where_optimal(found, actions) if piece not in edges]

    def answer(intervals: Sequence[Interval]) -> answers.WrittenAnswer:
        ends = [(_end(low), _end(high)) for low, high in intervals]
        return answers.Intervals(variable, (span.low, span.high), ends, places, known=known)

    bounds = [span.low, *(end for piece in pieces if piece[0] != piece[1] for end in piece), span.high]
    rest = [(low, high) for low, high in zip(bounds[::2], bounds[1::2]) if low != high]
    has_ends = rest and rest != [(span.low, span.high)]
    working = [*_comparisons(P, found, variable, actions), *_equations(found, pieces, variable, actions)]
    working.append(_plot(found, pieces, variable, span, actions))
    return Worked(
        with_wrong(answer(pieces), {"inequality-reversed": answer(rest)} if has_ends else {}), working
    )


def _comparisons(P: Table, found: Sequence[Stretch], variable: str, actions: Policy) -> Iterator[Block]:
    """Each action's value, on each stretch where the formulas are the same."""
    if len(actions) > 1:
        yield (
            f"With the policy fixed, each value is a formula in ${symbol(variable)}$. "
            "The policy is optimal as long as one look-ahead finds no better action in any state."
        )
        return
    [s] = actions
    joined: list[Stretch] = []
    for stretch in found:
        if joined and joined[-1].Q[s] == stretch.Q[s]:
            stretch = stretch._replace(low=joined.pop().low)
        joined.append(stretch)
    formulas = [{a: formula_tex(q) for a, q in stretch.Q[s].items()} for stretch in joined]
    if len(joined) > MOST_STRETCHES_SHOWN or any(
        len(q) > LONGEST_FORMULA for row in formulas for q in row.values()
    ):
        yield (
            f"Each $Q^*({name(s)}, a)$ is a formula in ${symbol(variable)}$, "
            "which changes wherever the optimal "
            "policy does. They are too long to print."
        )
        return
    for stretch, row in zip(joined, formulas):
        yield (
            f"For ${_end_tex(stretch.low)} < {symbol(variable)} < {_end_tex(stretch.high)}$, "
            "acting optimally afterwards:"
        )
        yield lines(f"Q^*({name(s)}, {name(a)}) = {q}" for a, q in row.items())


def _equations(
    found: Sequence[Stretch], pieces: Sequence[Interval], variable: str, actions: Policy
) -> Iterator[Block]:
    """What ties at each end."""
    ends = {end for piece in pieces for end in piece}
    for before, after in pairwise(found):
        if (end := before.high) not in ends:
            continue
        ties = {
            s: f"at {label_text(s)}, {label_text(a)} ties with {label_text(side.policy[s])}"
            for s, a in actions.items()
            for side in (before, after)
            if side.advantage(s, a) != 0
        }
        where = f"${symbol(variable)} = {_end_tex(end)}$"
        if isinstance(end, Root):
            polynomial = polynomial_tex(end.coefficients, variable)
            degree = f"a polynomial of degree {len(end.coefficients) - 1}"
            where += f", a root of {f'${polynomial}$' if len(polynomial) <= LONGEST_FORMULA else degree}"
        yield f"Where {where}: {'; '.join(ties.values())}."
        s = next(iter(ties))
        if len(before.Q[s]) <= MOST_ACTIONS_ACROSS:
            yield _on_each_side(before, after, variable, s)


def _on_each_side(before: Stretch, after: Stretch, variable: str, s: State) -> content.Tabular:
    """A check that needs no formula."""
    end = _near(before.high)
    room = min(end - _near(before.low), _near(after.high) - end)
    places = next(n for n in count(2) if room * 10**n > 2)
    step, rows = Fraction(1, 10**places), []
    for stretch, x in (before, round(end, places) - step), (after, round(end, places) + step):
        values = (content.decimal(value_at(q, {variable: x}), places + 3) for q in stretch.Q[s].values())
        rows.append([f"${content.decimal(x, places)}$", *(f"${value}$" for value in values)])
    header = [f"${symbol(variable)}$", *map(label_text, before.Q[s])]
    return content.Tabular(header, rows, f"$Q^*({name(s)}, a)$ on each side")


def _near(x: Real) -> Fraction:
    return x.approximation(END_PLACES) if isinstance(x, Root) else x


def _plot(
    found: Sequence[Stretch], pieces: Sequence[Interval], variable: str, span: VariableRange, actions: Policy
) -> content.Plot:
    """The lead over the best other action. The values themselves would be too close to tell apart."""
    curve = []
    for i in range(PLOT_POINTS):
        x = span.low + (span.high - span.low) * Fraction(2 * i + 1, 2 * PLOT_POINTS)
        Q = next(stretch.Q for stretch in found if not stretch.high < x)
        try:
            leads = [
                value_at(Q[s][a] - q, {variable: x})
                for s, a in actions.items()
                for b, q in Q[s].items()
                if b != a
            ]
        except ZeroDivisionError:
            continue
        curve.append((float(x), float(min(leads, default=0))))
    sizes = sorted(abs(y) for _, y in curve)
    usual = sizes[len(sizes) * 3 // 4] or sizes[-1] or 1
    height = 1.1 * min(sizes[-1] or 1, 3 * usual)  # A pole at one end must not flatten the rest.
    low, high = max(-height, 1.1 * min(y for _, y in curve)), min(height, 1.1 * max(y for _, y in curve))
    ends = {end for piece in pieces for end in piece} - {span.low, span.high}
    caption: Text = "The lead in $Q^*$ over the best other action. The shaded range is the answer."
    return content.Plot(
        content.Axis(f"${symbol(variable)}$", float(span.low), float(span.high)),
        content.Axis("Lead", min(low, -height / 4), max(high, height / 4)),
        curve,
        points=[((float(end), 0), f"${float(end):.4g}$") for end in sorted(ends)],
        caption=caption,
        bands=[content.Band(float(a), float(b)) for a, b in pieces if a != b],
    )


def value_formulas(
    P: Table,
    gamma: Number,
    variables: Mapping[str, VariableRange],
    policy: AnyPolicy | None,
    states: Sequence[State] = (),
    places: int = 2,
    known: Mapping[str, Fraction] = {},
) -> Worked:
    """The policy's value at each state. With no policy it is V*, which must have one formula throughout."""
    asked = states or live_states(P)
    P = _within_reach(P, gamma, asked)
    if policy is None:
        policy = _always_optimal(P, gamma, variables, asked)
    process = process_of(P, policy)
    V = parametric.policy_formulas(process, planning.first_policy(process), gamma)
    points = sample_points(variables)
    for point in points[:4]:
        parametric.settled(process, gamma, point)  # It refuses probabilities that are not from 0 to 1.

    def cell(s: State) -> answers.Formula:
        text = formula_text(V[s])
        require(
            len(text) <= LONGEST_ANSWER,
            f"the formula for {s} has {len(text):,} characters: too long to ask for.",
        )
        return answers.Formula(
            text,
            formula_tex(V[s]).replace(r"\frac", r"\dfrac", 1),  # It may stand in a table.
            list(variables),
            lambda: points,
            lambda point: value_at(V[s], point),
            places=places if rounding_allowed([value_at(V[s], point) for point in points]) else None,
            known=known,
            mistakes={"reward-discounted": lambda point: value_at(gamma * V[s], point)},
        )

    answer = cell(asked[0]) if len(asked) == 1 else answers.TableAnswer.of({s: cell(s) for s in asked})
    live = live_states(neighbourhood(process, asked))
    equations = {s: _right_side(process, s, gamma) for s in live}
    solved = {s: formula_tex(V[s]) for s in live if s in asked or len(formula_tex(V[s])) <= LONGEST_FORMULA}
    working: list[Block] = [
        "Write each state's equation:",
        lines(f"V({name(s)}) = {equations[s]}" for s in live),
    ]
    if new := [s for s in solved if solved[s] != equations[s]]:
        working += ["Solve them together:", lines(f"V({name(s)}) = {solved[s]}" for s in new)]
    return Worked(answer, working)


def _always_optimal(
    P: Table, gamma: Number, variables: Mapping[str, VariableRange], asked: Sequence[State]
) -> Policy:
    if all(len(P[s]) <= 1 for s in P):
        return planning.first_policy(P)
    require(len(variables) == 1, "a formula in several numbers needs a 'policy'.")
    [(variable, span)] = variables.items()
    first, *others = parametric.stretches(P, gamma, variable, span.low, span.high)
    for stretch in others:
        require(
            all(stretch.V[s] == first.V[s] for s in asked),
            f"the optimal value changes its formula at {variable} = {float(stretch.low):.4g}. "
            "Give a 'policy', or a range 'within' which it does not.",
        )
    return first.policy


def _bracketed(x: Number) -> str:
    latex = formula_tex(x)
    return f"({latex})" if " + " in latex or " - " in latex else latex


def _right_side(process: Table, s: State, gamma: Number) -> str:
    reward = sum(p * r for p, _, r, _ in process[s]["pi"])
    weights: Values = {}
    for p, s2, _, done in process[s]["pi"]:
        if not done:
            weights[s2] = weights.get(s2, 0) + gamma * p
    terms = [
        ("" if w == 1 else rf"{_bracketed(w)}\,") + f"V({name(s2)})" for s2, w in weights.items() if w != 0
    ]
    return " + ".join([formula_tex(reward), *terms] if reward != 0 or not terms else terms)
