"""Exercises on choosing among actions, and on a bandit's estimates."""

from collections.abc import Sequence
from decimal import Context
from fractions import Fraction
from math import isfinite
from typing import Any

from autograder.documents.content import Block
from autograder.questions.gradients import KEPT_PLACES
from autograder.questions.whiteboard import RIGHT_STEPS, Worked, equals, factor, lines, name, require_free
from autograder.written import answers
from autograder.written.answers import Definitions, Own, exact_tex
from reference import bandits, exploration, planning
from reference.types import Action, Number, Row, Values


def epsilon_greedy_chances(q: Row, epsilon: Number, places: int = 2) -> Worked:
    """Tied best actions share the greedy chance."""
    pi, best = exploration.epsilon_greedy_probs(q, epsilon), planning.best_actions(q)
    explore = rf"\frac{{{exact_tex(epsilon)}}}{{{len(q)}}}"
    exploit = (
        exact_tex(1 - epsilon) if len(best) == 1 else rf"\frac{{{exact_tex(1 - epsilon)}}}{{{len(best)}}}"
    )
    working = (
        rf"\pi({name(a)}) = " + equals(f"{exploit} + {explore}" if a in best else explore, pi[a]) for a in q
    )
    answer = answers.TableAnswer.of(
        pi,
        places=places,
        rule=lambda steps, _: steps.epsilon_greedy_probs(q, epsilon),
        mistakes=("epsilon-inverted", "explore-excludes-greedy", "ties-each-get-greedy-share"),
    )
    return Worked(answer, [lines(working)])


def ucb_choice(q: Row, counts: Row, c: Number, places: int = 2) -> Worked:
    """The upper bound of each action that was tried, and the `action` that is picked."""
    require_free(["action"], q, "action")
    t = sum(counts.values())

    def row(steps: Definitions, own: Row) -> dict[Any, Any]:
        bounds = steps(bandits.upper_bounds)(q, counts, c)
        finite = {a: round(Fraction(x), KEPT_PLACES) for a, x in bounds.items() if counts[a] and isfinite(x)}
        theirs = bounds | finite | {a: own[a] for a in finite if a in own}
        return finite | {"action": planning.best_actions(theirs)}

    key = row(RIGHT_STEPS, {})
    key |= {a: q[a] + c * _root_of_log(t, counts[a]) for a in q if counts[a]}
    working: list[Block] = []
    if tried := [a for a in q if counts[a]]:
        bonus = {a: rf"{exact_tex(c)}\sqrt{{\frac{{\ln {t}}}{{{counts[a]}}}}}" for a in tried}
        working.append(
            lines(f"U({name(a)}) = {equals(f'{exact_tex(q[a])} + {bonus[a]}', key[a])}" for a in tried)
        )
    working.append(
        "The largest bound wins." if len(tried) == len(q) else "An action that was never tried comes first."
    )
    answer = answers.TableAnswer.of(
        key | {"action": answers.Choice(list(q), key["action"])},
        places=places,
        rule=lambda steps, own: row(steps, own.this),
        mistakes=(
            "bonus-root-misplaced",
            "bonus-logarithm-wrong",
            "bonus-constant-wrong",
            "bonus-counts-off-by-one",
            "bonus-not-added",
        ),
    )
    return Worked(answer, working)


def _root_of_log(t: int, count: int) -> Fraction:
    """√(ln t / count), with more digits than a float has, since a student may type it as a formula."""
    context = Context(prec=KEPT_PLACES + 4)
    return round(Fraction(context.sqrt(context.divide(context.ln(t), count))), KEPT_PLACES)


def bandit_estimates(
    start: Row, pulls: Sequence[tuple[Action, Number]], alpha: Number | None = None, places: int = 2
) -> Worked:
    """The pulled arm's estimate after each pull: its mean reward, or with `alpha` a constant step."""
    names = [f"pull{t}" for t in range(1, len(pulls) + 1)]

    def run(steps: Definitions, own: Values, working: list[str]) -> Values:
        Q, N, found = dict(start), dict.fromkeys(start, 0), {}
        for column, (a, r) in zip(names, pulls):
            N[a] += 1
            new = steps(bandits.running_mean)(Q[a], r, N[a]) if alpha is None else steps.blend(Q[a], r, alpha)
            found[column] = Fraction(new)
            size = exact_tex(Fraction(1, N[a]) if alpha is None else alpha)
            step = rf"{exact_tex(Q[a])} + {size}\,[{exact_tex(r)} - {factor(Q[a])}]"
            working.append(rf"Q({name(a)}) \leftarrow {equals(step, found[column])}")
            Q[a] = own.get(column, found[column])
        return found

    def rule(steps: Definitions, own: Own) -> Values:
        return run(steps, own.this, [])

    of_means = ("constant-step-size", "count-out-of-step", "running-mean-wrong", "last-reward-wins")
    of_steps = ("old-value-not-decayed", "alpha-weights-swapped", "update-sign-flipped")
    working: list[str] = []
    answer = answers.TableAnswer.of(
        run(RIGHT_STEPS, {}, working),
        places=places,
        rule=rule,
        mistakes=of_means if alpha is None else of_steps,
        printed={column: r for column, (_, r) in zip(names, pulls)},
        headings={column: f"Pull {t}" for t, column in enumerate(names, 1)},
    )
    return Worked(answer, [lines(working)])
