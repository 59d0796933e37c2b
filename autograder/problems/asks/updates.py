"""Questions that update V or Q, sample by sample.

The order in which a question reads its numbers is the order in which variants draw them, so it must stay.
"""

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from autograder import questions
from autograder.documents.content import Block, SideBySide, Text, literal, tex
from autograder.problems.asks.base import StepCount
from autograder.problems.asks.samples import MAX_SAMPLES, Experience, Sampled
from autograder.problems.problem import find_name
from autograder.problems.setting import AskContext, Posed
from autograder.problems.spec import Starting, StartingRows, TypedAmount, TypedName, record
from autograder.questions import Worked
from autograder.questions.subsets import only_columns
from autograder.questions.whiteboard import all_actions
from autograder.written import answers
from reference.types import Number, QValues, Values

Pair: Any = record("state", "action")
_TRACES = "Use accumulating traces, which restart with each episode. Give each step's TD error"


class _OnValues(Sampled):
    alpha: TypedAmount
    values: Starting = Field(default_factory=dict)
    """The values at the start. The others are 0."""

    def further_names(self) -> tuple[Iterable[str], Iterable[str]]:
        return self.values, ()

    def start(self, seen: Experience, setting: AskContext) -> Values:
        given = setting.values(self.values, seen.live)
        return {s: given.get(s, Fraction(0)) for s in seen.met}

    def prompt(self, what: Text, V: Values, seen: Experience) -> list[Block]:
        if self.values:
            return [
                f"Starting from these values, {what}{self.only()}",
                questions.values_table(V),
                *seen.shown(),
            ]
        return [f"Starting from $V = 0$, {what}{self.only()}", *seen.shown()]


class TD(_OnValues):
    """V after a TD(0) update for each sample."""

    ask: Literal["td"]

    def pose(self, setting: AskContext) -> Posed:
        seen = self.experience(setting)
        V, alpha = self.start(seen, setting), setting.share(self.alpha, "alpha")
        worked = questions.td_updates(V, seen.samples, alpha, setting.gamma, self.places)
        what = rf"make one TD(0) update for each sample, with $\alpha = {tex(alpha)}$. Give $V$ at the end."
        return Posed(self.prompt(what, V, seen), self.narrowed(worked, seen, setting))


class NStepTD(_OnValues):
    """V after an n-step TD update for each sample. The samples are whole episodes."""

    ask: Literal["n_step_td"]
    n: StepCount

    def pose(self, setting: AskContext) -> Posed:
        seen = self.experience(setting)
        seen.check_episodes()
        V, alpha = self.start(seen, setting), setting.share(self.alpha, "alpha")
        worked = questions.n_step_updates(V, seen.episodes, self.n, alpha, setting.gamma, self.places)
        what = (
            rf"make one {self.n}-step TD update for each sample in order, with $\alpha = {tex(alpha)}$. "
            "Each reads $V$ as it then stands. Give $V$ at the end."
        )
        return Posed(self.prompt(what, V, seen), self.narrowed(worked, seen, setting))


def _errors_and(worked: Worked, keys: Iterable[Any]) -> Worked:
    assert isinstance(worked.answer, answers.TableAnswer)
    errors = [name for name in worked.answer.own() if isinstance(name, str) and name.startswith("delta")]
    return worked._replace(answer=only_columns(worked.answer, [*errors, *keys]))


class TDLambda(_OnValues):
    """The errors of backward-view TD(λ), and V at the end."""

    ask: Literal["td_lambda"]
    lam: TypedAmount
    """λ."""

    def pose(self, setting: AskContext) -> Posed:
        seen = self.experience(setting)
        seen.check_episodes(may_be_cut_off=True)
        V, alpha, lam = (
            self.start(seen, setting),
            setting.share(self.alpha, "alpha"),
            setting.share(self.lam, "lam"),
        )
        worked = questions.td_lambda_updates(V, seen.episodes, lam, alpha, setting.gamma, self.places)
        if chosen := self.chosen(seen.visited, setting):
            worked = _errors_and(worked, chosen)
        what = (
            rf"run TD($\lambda$) with $\lambda = {tex(lam)}$ and $\alpha = {tex(alpha)}$, "
            "updating at every step. "
            f"{_TRACES}, and $V$ at the end."
        )
        return Posed(self.prompt(what, V, seen), worked)

    def final(self, answer: answers.WrittenAnswer, setting: AskContext) -> answers.WrittenAnswer:
        return answer


class _OnActionValues(Sampled):
    alpha: TypedAmount
    q: StartingRows = Field(default_factory=dict)
    """The values at the start, by state and action. The others are 0."""

    has_action_columns: ClassVar[bool] = True

    def further_names(self) -> tuple[Iterable[str], Iterable[str]]:
        return self.q, [a for row in self.q.values() for a in row]

    def start(self, setting: AskContext) -> tuple[Experience, QValues, Number]:
        """The samples, the rows of Q that they meet, and alpha."""
        seen = self.experience(setting)
        Q = setting.action_values(self.q, seen.legal, "q")
        return seen, {s: Q[s] for s in seen.met}, setting.share(self.alpha, "alpha")

    def posed(self, what: Text, worked: Worked, Q: QValues, seen: Experience, setting: AskContext) -> Posed:
        assert isinstance(worked.answer, answers.TableAnswer)
        unmet = {s: seen.legal[s] for s in seen.live if s not in Q}
        worked = worked._replace(answer=replace(worked.answer, whole={**worked.answer.whole, **unmet}))
        prompt = (
            "Starting from this table, "
            f"{what} Give the last value of each entry that is updated.{self.only()}"
        )
        # Even zeros are printed, since a maximum depends on which actions there are.
        return Posed([prompt, questions.q_table(Q), *seen.shown()], self.narrowed(worked, seen, setting))


def _each_sample(method: str, alpha: Number) -> Text:
    return rf"make one {method} update for each sample, with $\alpha = {tex(alpha)}$."


class _WithNextAction(_OnActionValues):
    next_action: TypedName | None = None
    """The action after a last sample that does not end its episode."""

    def further_names(self) -> tuple[Iterable[str], Iterable[str]]:
        states, actions = super().further_names()
        return states, [*actions, self.next_action] if self.next_action else actions

    def last_action(self, seen: Experience, setting: AskContext) -> tuple[str | None, Text]:
        """And a sentence that gives it."""
        seen.check_episodes(may_be_cut_off=self.next_action is not None)
        *_, s2, done = seen.samples[-1]
        if self.next_action is None or done:
            return None, ""
        last = find_name(self.next_action, seen.legal[s2], "action", setting.place.at("next_action"))
        return last, f" After the last sample the agent chooses {literal(last)}."


class QLearning(_WithNextAction):
    """Q after a Q-learning update for each sample."""

    ask: Literal["q_learning"]

    def pose(self, setting: AskContext) -> Posed:
        seen, Q, alpha = self.start(setting)
        worked = questions.q_learning_updates(Q, seen.samples, alpha, setting.gamma, False, self.places)
        return self.posed(_each_sample("Q-learning", alpha), worked, Q, seen, setting)


class Sarsa(_WithNextAction):
    """Q after a SARSA update for each sample."""

    ask: Literal["sarsa"]

    def pose(self, setting: AskContext) -> Posed:
        seen, Q, alpha = self.start(setting)
        last, then = self.last_action(seen, setting)
        worked = questions.sarsa_updates(Q, seen.samples, alpha, setting.gamma, False, self.places, last)
        return self.posed(_each_sample("SARSA", alpha) + then, worked, Q, seen, setting)


class ExpectedSarsa(_OnActionValues):
    """Q after an Expected SARSA update for each sample."""

    ask: Literal["expected_sarsa"]
    epsilon: TypedAmount

    def pose(self, setting: AskContext) -> Posed:
        (seen, Q, alpha), epsilon = self.start(setting), setting.share(self.epsilon, "epsilon")
        worked = questions.expected_sarsa_updates(Q, seen.samples, alpha, setting.gamma, epsilon, self.places)
        policy = (
            rf" The policy is $\epsilon$-greedy on the current table, with $\epsilon = {tex(epsilon)}$, "
            "and exploring may pick any action."
        )
        return self.posed(_each_sample("Expected SARSA", alpha) + policy, worked, Q, seen, setting)


class DynaQ(_OnActionValues):
    """Q after a real update for each sample, and then some planning updates."""

    ask: Literal["dyna_q"]
    planning: list[Pair] = Field(min_length=1, max_length=MAX_SAMPLES)
    """The pairs that planning picks, one to a line: state, action."""

    def pose(self, setting: AskContext) -> Posed:
        (seen, Q, alpha), replays = self.start(setting), []
        for i, (state, action) in enumerate(self.planning):
            s = setting.live_state(state, seen.live, "planning", i)
            replays.append((s, setting.action(action, s, seen.legal[s], "planning", i)))
            if all(step[:2] != replays[-1] for step in seen.samples):
                raise setting.place.at("planning", i).error(
                    "no sample takes this action here, so the model lacks it."
                )
        worked = questions.dyna_updates(Q, seen.samples, replays, alpha, setting.gamma, self.places)
        pairs = ", ".join(f"({literal(s)}, {literal(a)})" for s, a in replays)
        planning = (
            " The model remembers what last followed each pair. "
            f"Then make Dyna-Q's planning updates on {pairs}, in that order."
        )
        return self.posed(_each_sample("Q-learning", alpha) + planning, worked, Q, seen, setting)


class SarsaLambda(_WithNextAction):
    """The errors of SARSA(λ), and Q at the end."""

    ask: Literal["sarsa_lambda"]
    lam: TypedAmount
    """λ."""

    def pose(self, setting: AskContext) -> Posed:
        (seen, Q, alpha), lam = self.start(setting), setting.share(self.lam, "lam")
        last, then = self.last_action(seen, setting)
        worked = questions.sarsa_lambda_updates(
            Q, seen.episodes, lam, alpha, setting.gamma, self.places, last
        )
        if chosen := self.chosen(seen.visited, setting):
            worked = _errors_and(worked, [(s, a) for s in chosen for a in Q[s]])
        prompt = (
            "Starting from this table, "
            rf"run SARSA($\lambda$) with $\lambda = {tex(lam)}$ and $\alpha = {tex(alpha)}$."
            f"{then} {_TRACES}, and the last value of each entry that is updated.{self.only()}"
        )
        return Posed([prompt, questions.q_table(Q), *seen.shown()], worked)

    def final(self, answer: answers.WrittenAnswer, setting: AskContext) -> answers.WrittenAnswer:
        return answer


class DoubleQ(Sampled):
    """Two tables after a Double Q-learning update for each sample."""

    ask: Literal["double_q"]
    alpha: TypedAmount
    q1: StartingRows = Field(default_factory=dict)
    q2: StartingRows = Field(default_factory=dict)
    """The values at the start, by state and action. The others are 0."""
    updates: list[Annotated[int, Field(ge=1, le=2)]] = Field(default_factory=list)
    """Which table, 1 or 2, each sample updates. By default they take turns."""

    def further_names(self) -> tuple[Iterable[str], Iterable[str]]:
        return [*self.q1, *self.q2], [a for q in (self.q1, self.q2) for row in q.values() for a in row]

    def pose(self, setting: AskContext) -> Posed:
        seen = self.experience(setting)
        whole = (
            setting.action_values(self.q1, seen.legal, "q1"),
            setting.action_values(self.q2, seen.legal, "q2"),
        )
        actions = all_actions({s: seen.legal[s] for s in seen.met})  # As printed, since that breaks ties.
        Q1, Q2 = ({s: {a: Q[s][a] for a in actions if a in Q[s]} for s in seen.met} for Q in whole)
        alpha, count = setting.share(self.alpha, "alpha"), len(seen.samples)
        learners = self.updates or [1 + i % 2 for i in range(count)]
        if len(learners) != count:
            raise setting.place.at("updates").error(f"give 1 or 2 for each of the {count} samples.")
        worked = questions.double_q_updates(
            (Q1, Q2), seen.samples, learners, alpha, setting.gamma, self.places
        )
        if chosen := self.chosen(seen.visited, setting):
            assert isinstance(worked.answer, answers.TableAnswer)
            worked = worked._replace(
                answer=only_columns(worked.answer, [(s, a) for s in chosen for a in Q1[s]])
            )
        prompt = (
            f"Starting from these tables, {_each_sample('Double Q-learning', alpha)} The samples update "
            f"{', '.join(f'$Q_{n}$' for n in learners)}, in that order, "
            "and a tie goes to the leftmost action. "
            f"Give the last value of each entry that is updated.{self.only()}"
        )
        tables = SideBySide([questions.q_table(Q, f"$Q_{n}(s,a)$") for n, Q in ((1, Q1), (2, Q2))])
        return Posed([prompt, tables, *seen.shown()], worked)

    def final(self, answer: answers.WrittenAnswer, setting: AskContext) -> answers.WrittenAnswer:
        return answer


KINDS = (TD, NStepTD, TDLambda, QLearning, Sarsa, ExpectedSarsa, SarsaLambda, DoubleQ, DynaQ)
