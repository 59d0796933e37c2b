"""Questions on exploring, and on a bandit's estimates."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any, Literal

from pydantic import Field

from autograder import questions
from autograder.documents.content import Tabular, Text, literal, tex
from autograder.problems.asks.base import MAX_STEPS, Asked
from autograder.problems.asks.samples import MAX_SAMPLES
from autograder.problems.problem import find_name
from autograder.problems.setting import AskContext, Posed
from autograder.problems.spec import OTHERWISE, Starting, TypedAmount, TypedName, record
from reference.types import Row

TypedPull: Any = record("arm", "reward")


def _row(typed: Mapping[str, str], setting: AskContext, key: str) -> Row:
    return {a: setting.number(text, f"{key} of {a}", key, a) for a, text in typed.items()}


def _table(rows: Mapping[Text, Row]) -> Tabular:
    actions = list(next(iter(rows.values())))
    body = [[heading, *(f"${tex(row[a])}$" for a in actions)] for heading, row in rows.items()]
    return Tabular(["$a$", *map(literal, actions)], body)


class EpsilonGreedy(Asked):
    """The chance of each action under an ε-greedy policy."""

    ask: Literal["epsilon_greedy"]
    q: dict[TypedName, TypedAmount] = Field(min_length=2, max_length=MAX_STEPS)
    """Each action's value."""
    epsilon: TypedAmount

    def pose(self, setting: AskContext) -> Posed:
        q, epsilon = _row(self.q, setting, "q"), setting.share(self.epsilon, "epsilon")
        prompt = (
            r"Give the chance of each action under an $\epsilon$-greedy policy with "
            rf"$\epsilon = {tex(epsilon)}$. "
            "Exploring may pick any action, and any tie is broken at random."
        )
        return Posed(
            [prompt, _table({"$Q(a)$": q})], questions.epsilon_greedy_chances(q, epsilon, self.places)
        )


class UCB(Asked):
    """The upper confidence bound of each action, and the action that is picked."""

    ask: Literal["ucb"]
    q: dict[TypedName, TypedAmount] = Field(min_length=2, max_length=MAX_STEPS)
    """Each action's value."""
    counts: dict[TypedName, TypedAmount]
    """How often each was tried. The others are 0."""
    c: TypedAmount

    def pose(self, setting: AskContext) -> Posed:
        q, counts, place = _row(self.q, setting, "q"), dict.fromkeys(self.q, 0), setting.place.at("counts")
        for a, count in _row(self.counts, setting, "counts").items():
            if count < 0 or count.denominator != 1:
                raise place.at(a).error("a count must be a whole number from 0 up.")
            counts[find_name(a, q, "action", place.at(a))] = int(count)
        c = setting.number(self.c, "c", "c")
        prompt = (
            rf"UCB scores an action by $Q(a) + c \sqrt{{(\ln t) / N(a)}}$, "
            f"where $c = {tex(c)}$ and $t$ is the sum of the "
            "counts. Give the score of each action that has been tried, and the action that is picked next."
        )
        return Posed(
            [prompt, _table({"$Q(a)$": q, "$N(a)$": counts})], questions.ucb_choice(q, counts, c, self.places)
        )


class Bandit(Asked):
    """The estimate of the pulled arm after each pull."""

    ask: Literal["bandit"]
    pulls: list[TypedPull] = Field(min_length=1, max_length=MAX_SAMPLES)
    """In order, one to a line: arm, reward."""
    alpha: TypedAmount | None = None
    """A constant step size. By default an estimate is the arm's mean reward."""
    q: Starting = Field(default_factory=dict)
    """The estimates at the start. The others are 0."""

    def pose(self, setting: AskContext) -> Posed:
        pulls = [
            (a, setting.number(r, f"the reward of pull {i + 1}", "pulls", i))
            for i, (a, r) in enumerate(self.pulls)
        ]
        given = _row(self.q, setting, "q")
        arms = [a for a, _ in pulls]
        others = Fraction(0) if OTHERWISE in arms else given.pop(OTHERWISE, Fraction(0))
        start = dict.fromkeys(arms, others) | given
        alpha = None if self.alpha is None else setting.share(self.alpha, "alpha")
        method = "is the mean of its rewards so far"
        if alpha is not None:
            method = (
                f"starts {'as below' if self.q else 'at 0'}, "
                rf"and moves with a constant step size $\alpha = {tex(alpha)}$"
            )
        shown = Tabular(
            ["Pull", *(str(t) for t in range(1, len(pulls) + 1))],
            [["Arm", *(literal(a) for a, _ in pulls)], ["Reward", *(f"${tex(r)}$" for _, r in pulls)]],
        )
        tables = [_table({"$Q(a)$": start}), shown] if self.q and alpha is not None else [shown]
        prompt = (
            f"Each arm's estimate {method}. After each pull, give the estimate of the arm that was pulled."
        )
        return Posed([prompt, *tables], questions.bandit_estimates(start, pulls, alpha, self.places))


KINDS = (EpsilonGreedy, UCB, Bandit)
