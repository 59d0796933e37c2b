"""Exercises in writing an MDP down."""

from collections.abc import Callable, Sequence
from fractions import Fraction

from autograder.questions.planning import transition_list
from autograder.questions.whiteboard import Worked, live_states
from autograder.questions.wrong_answers import with_named, with_wrong
from autograder.written import answers
from reference.types import Number, Outcome, State, Table, Values


def _where_different(right: Worked, mistaken: dict[str, Worked]) -> answers.WrittenAnswer:
    wrong = {name: each.answer for name, each in mistaken.items() if each.answer.own() != right.answer.own()}
    return with_wrong(right.answer, wrong)


def probability_list(P: Table, states: Sequence[State] = ()) -> Worked:
    def listed(change: Callable[[Sequence[Outcome]], Sequence[Outcome]]) -> Worked:
        return transition_list({s: {a: change(P[s][a]) for a in P[s]} for s in P}, states=states)

    mistaken = {
        "uniform-outcomes-assumed": listed(
            lambda each: [(Fraction(1, len(each)), s2, r, done) for _, s2, r, done in each]
        ),
        "only-likeliest-outcome": listed(lambda each: [(1, *max(each, key=lambda outcome: outcome[0])[1:])]),
    }
    working = ["Ways of reaching one state add up, and the probabilities of each state and action sum to 1."]
    return Worked(_where_different(listed(list), mistaken), working)


def reward_list(P: Table, states: Sequence[State] = ()) -> Worked:
    def listed(reward: Callable[[Sequence[Outcome], Outcome], Number]) -> Worked:
        paid = {s: {a: [(o[0], o[1], reward(P[s][a], o), o[3]) for o in P[s][a]] for a in P[s]} for s in P}
        return transition_list(paid, "reward", states)

    mistaken = {
        "reward-times-probability": listed(lambda _, outcome: outcome[0] * outcome[2]),
        "expected-reward-listed": listed(lambda each, _: sum(p * r for p, _, r, _ in each)),
    }
    working = [
        "A reward is what that one step pays. Where it can pay several amounts, it is their expectation."
    ]
    return Worked(_where_different(listed(lambda _, outcome: outcome[2]), mistaken), working)


def transition_matrix(P: Table, places: int = 2, states: Sequence[State] = ()) -> Worked:
    """Of a Markov reward process, with a row for each state that a step starts from."""
    chances = {s: dict.fromkeys(P, 0) for s in P}
    for s in live_states(P):
        for p, s2, _, _ in next(iter(P[s].values())):
            chances[s][s2] += p
    asked = states or live_states(P)
    answer = answers.TableAnswer({s: chances[s] for s in asked}, places, corner="$T(s,s')$", from_zero=True)
    transposed = {s: {s2: chances[s2][s] for s2 in P} for s in asked}
    return Worked(with_named(answer, {"matrix-transposed": transposed}), ["Each row sums to 1."])


def state_reward_row(R: Values, places: int = 2) -> Worked:
    return Worked(
        answers.TableAnswer.of(R, places=places, corner="$s$", headings={answers.ONLY_ROW: "$R(s)$"}), ()
    )
