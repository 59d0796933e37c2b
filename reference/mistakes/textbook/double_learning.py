"""Mistakes in how Double Q-learning uses its two tables."""

from collections.abc import Callable
from typing import Any

from reference import double_learning
from reference.chance import Chance
from reference.control import behave, each_episode
from reference.double_learning import coin_toss, double_q_learning, double_q_step, summed, tie_broken
from reference.learning import act, start, td_step
from reference.mistakes.model import Form, Mistake
from reference.mistakes.textbook.declaring import replacing, slip, wrong_idea
from reference.targets import double_next, double_q_update
from reference.types import Number, QValues, Row, State, Transition

TablePair = tuple[QValues, QValues]


def updating_both(
    Q1: QValues, Q2: QValues, step: Transition, alpha: Number, gamma: Number, chance: Chance
) -> None:
    s, a, r, s2, done = step
    Q1[s][a] = double_q_update(Q1, Q2, s, a, r, s2, done, alpha, gamma)
    Q2[s][a] = double_q_update(Q2, Q1, s, a, r, s2, done, alpha, gamma)


def with_one_table(env: Any, tables: TablePair, *rest: Any) -> TablePair:
    return double_learning.double_q_learning(env, (tables[0], tables[0]), *rest)


def without_a_coin_each_step(taking_turns: bool) -> Form:
    def learn(env: Any, tables: TablePair, episodes: int, *rest: Any) -> TablePair:
        alpha, gamma, epsilon, chance = rest
        learner, other = Q1, Q2 = tables
        for rate in each_episode(Q1, episodes, epsilon):
            s, over = start(env, Q1), False
            learner, other = coin_toss(learner, other, chance)
            while not over:
                a = behave({s: summed(Q1, Q2, s)}, s, rate, chance)
                s2, r, done, over = act(env, a)
                learner[s][a] = double_q_update(learner, other, s, a, r, s2, done, alpha, gamma)
                s = s2
                if taking_turns:
                    learner, other = other, learner
        return Q1, Q2

    return replacing(double_q_learning, learn)


def playing_by(row: Callable[[QValues, QValues, State], Row], moves_on: bool = True) -> Form:
    """The coin is tossed first, and the actions go by row(the table that will learn, the other, s)."""

    def learn(env: Any, tables: TablePair, episodes: int, *rest: Any) -> TablePair:
        alpha, gamma, epsilon, chance = rest
        for rate in each_episode(tables[0], episodes, epsilon):
            s, over = start(env, tables[0]), False
            while not over:
                learner, other = coin_toss(*tables, chance)
                a = behave({s: row(learner, other, s)}, s, rate, chance)
                s2, r, done, over = act(env, a)
                picking = learner if done else tie_broken(learner, other, s2, chance)
                learner[s][a] = double_q_update(picking, other, s, a, r, s2, done, alpha, gamma)
                s = s2 if moves_on else s
        return tables

    return replacing(double_q_learning, learn)


def faulty_for_q2(picks: int, values: int) -> Form:
    """Q1's update is right. In Q2's, the tables at these places of (Q1, Q2) pick and value."""

    def step(
        Q1: QValues, Q2: QValues, move: Transition, alpha: Number, gamma: Number, chance: Chance
    ) -> None:
        s, a, r, s2, done = move
        learner, other = coin_toss(Q1, Q2, chance)
        picking, valuing = (learner, other) if learner is Q1 else ((Q1, Q2)[picks], (Q1, Q2)[values])
        future = 0 if done else double_next(tie_broken(picking, valuing, s2, chance)[s2], valuing[s2])
        learner[s][a] = td_step(learner[s][a], r, future, done, alpha, gamma)

    return replacing(double_q_step, step)


MISTAKES: tuple[Mistake, ...] = (
    slip(
        "acts-on-one-table",
        "Actions go by one table's values, not by the sum of the two.",
        "If only Q2 has learned that an action is bad, should the agent still play it?",
        replacing(summed, lambda Q1, Q2, s: Q1[s]),
        replacing(summed, lambda Q1, Q2, s: Q2[s]),
        playing_by(lambda learner, other, s: learner[s]),
        replacing(summed, lambda Q1, Q2, s: {a: max(Q1[s][a], Q2[s][a]) for a in Q1[s]}),
    ),
    wrong_idea(
        "both-tables-updated",
        "Both tables learn from every step.",
        "What keeps the two estimates independent? And are they two objects?",
        replacing(double_q_step, updating_both),
        replacing(double_q_learning, with_one_table),
    ),
    wrong_idea(
        "one-table-never-learns",
        "The same table is updated at every step.",
        "Can both branches of your coin toss be reached, and does each write to its own table?",
        replacing(coin_toss, lambda Q1, Q2, chance: (Q1, Q2)),
        replacing(coin_toss, lambda Q1, Q2, chance: (Q2, Q1)),
    ),
    slip(
        "coin-not-tossed-each-step",
        "The table to update is not picked by a new coin at every step.",
        "Could the same table learn twice in a row? Could both learn within one episode?",
        without_a_coin_each_step(taking_turns=False),
        without_a_coin_each_step(taking_turns=True),
    ),
    slip(
        "tables-not-swapped",
        "When Q2 learns, the two tables do not fully change places.",
        "If you swap the names Q1 and Q2 in one branch, do you get the other?",
        faulty_for_q2(picks=0, values=0),
        faulty_for_q2(picks=0, values=1),
        faulty_for_q2(picks=1, values=1),
    ),
)

MORE_FORMS = {"state-not-advanced": (playing_by(lambda Q1, Q2, s: summed(Q1, Q2, s), moves_on=False),)}
