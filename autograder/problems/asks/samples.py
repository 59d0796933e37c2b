"""What the questions on given samples have in common."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, ClassVar, NamedTuple

from pydantic import Field, model_validator

from autograder import questions
from autograder.base.yaml_model import Source, fault_at
from autograder.documents import content
from autograder.documents.content import Block
from autograder.problems.asks.base import OnStates, listed
from autograder.problems.drawn import as_drawn
from autograder.problems.given_policy import Legal
from autograder.problems.problem import END, STEP, find_name
from autograder.problems.setting import AskContext
from autograder.problems.spec import TypedNames, listed_names, record
from autograder.questions.subsets import only_columns, only_rows
from autograder.written import answers
from reference.types import Episode, Transition

MAX_SAMPLES = 200
MOST_EPISODES_ACROSS = 4
TypedSample: Any = record("state", "action", "next_state", "reward", optional=1)


class Experience(NamedTuple):
    legal: Legal
    samples: Episode
    places: Sequence[Source]

    @property
    def episodes(self) -> list[Episode]:
        ends = [i for i, step in enumerate(self.samples[:-1], 1) if step[4]]
        return [self.samples[start:end] for start, end in pairwise([0, *ends, len(self.samples)])]

    @property
    def live(self) -> list[str]:
        return [s for s in self.legal if self.legal[s]]

    @property
    def met(self) -> list[str]:
        """The states with actions that the samples start from or reach."""
        named = {s for step in self.samples for s in (step[0], step[3])}
        return [s for s in self.live if s in named]

    @property
    def visited(self) -> list[str]:
        """The states that the samples start from."""
        starts = {step[0] for step in self.samples}
        return [s for s in self.live if s in starts]

    def check_episodes(self, may_be_cut_off: bool = False) -> None:
        for (step, after), place in zip(pairwise(self.samples), self.places[1:]):
            if not step[4] and step[3] != after[0]:
                raise place.error(
                    f"this sample starts in {after[0]!r}, but the one before led to {step[3]!r}, "
                    "which is not "
                    "terminal. This question needs whole episodes."
                )
        if not self.samples[-1][4] and not may_be_cut_off:
            remedy = "End it in a terminal state (for sarsa, 'next_action' will do too)."
            raise self.places[-1].error(f"the last episode is cut off. {remedy}")

    def shown(self) -> list[Block]:
        episodes, has_actions = self.episodes, any(step[1] != STEP for step in self.samples)
        if len(episodes) == 1:
            return [questions.episodes_table(self.samples, "The samples, in order", has_actions)]
        tables = [
            questions.episodes_table(each, f"Episode {i}", has_actions) for i, each in enumerate(episodes, 1)
        ]
        return [
            content.SideBySide(tables[i : i + MOST_EPISODES_ACROSS])
            for i in range(0, len(tables), MOST_EPISODES_ACROSS)
        ]


class Sampled(OnStates):
    samples: list[TypedSample] = Field(default_factory=list, max_length=MAX_SAMPLES)
    """In order, one to a line: state, action, next_state, reward. Without a reward it is the problem's."""
    episodes: list[TypedNames] = Field(default_factory=list, max_length=MAX_SAMPLES)
    """In place of samples, where there are no actions. One to a line: state, reward, state, reward, ..."""

    has_action_columns: ClassVar[bool] = False

    @model_validator(mode="after")
    def _one_kind_of_samples(self) -> "Sampled":
        if bool(self.samples) == bool(self.episodes):
            raise fault_at(
                "episodes", "give 'samples', or 'episodes' where there are no actions, but not both."
            )
        if any(len(each) < 2 for each in self.episodes) or len(self.rows()) > MAX_SAMPLES:
            raise fault_at(
                "episodes",
                f"write each as state, reward, state, ..., with {MAX_SAMPLES} steps in all at most.",
            )
        return self

    def rows(self) -> list[tuple[Sequence[str], tuple[str, int]]]:
        """Each sample as typed, and where. An episode that stops at a reward has ended."""
        found: list[tuple[Sequence[str], tuple[str, int]]] = [
            (row, ("samples", i)) for i, row in enumerate(self.samples)
        ]
        for i, episode in enumerate(self.episodes):
            states, rewards = [*episode[::2], END], episode[1::2]
            found += [((s, STEP, s2, r), ("episodes", i)) for (s, s2), r in zip(pairwise(states), rewards)]
        return found

    def further_names(self) -> tuple[Iterable[str], Iterable[str]]:
        """The states and actions that the question names outside its samples."""
        return (), ()

    def experience(self, setting: AskContext) -> Experience:
        legal, rows = self._legal(setting), self.rows()
        samples = [_sample(row, i, at, legal, setting) for i, (row, at) in enumerate(rows, 1)]
        return Experience(legal, samples, [setting.place.at(*at) for _, at in rows])

    def _legal(self, setting: AskContext) -> Legal:
        """With no problem, every state that is not terminal has every action that is named."""
        if setting.has_problem:
            return {s: list(actions) for s, actions in setting.world.transitions.items()}
        rows = [row for row, _ in self.rows()]
        more_states, more_actions = map(listed_names, self.further_names())
        states = [*(row[i] for row in rows for i in (0, 2)), *more_states]
        actions = list(dict.fromkeys([*(row[1] for row in rows), *more_actions]))
        ends = set(setting.shared.terminal)
        if self.episodes and not ends:
            ends = {row[2] for row in rows} - {row[0] for row in rows}
        return {s: [] if s in ends or (s == END and self.episodes) else actions for s in states}

    def narrowed(self, worked: questions.Worked, seen: Experience, setting: AskContext) -> questions.Worked:
        """To the question's own states. A student may still list the others."""
        answer = worked.answer
        assert isinstance(answer, answers.TableAnswer)
        answered = list(answer.rows if self.has_action_columns else answer.own())
        if chosen := self.chosen(answered, setting):
            answer = (only_rows if self.has_action_columns else only_columns)(answer, chosen)
        elif not self.has_action_columns:
            answer = replace(answer, states=self.typing_order(answered, seen))
        return worked._replace(answer=answer)

    def typing_order(self, answered: Sequence[str], seen: Experience) -> Sequence[str]:
        return list(seen.legal)

    def only(self) -> str:
        return f" Answer only for {listed(self.states)}." if self.states else ""

    def final(self, answer: answers.WrittenAnswer, setting: AskContext) -> answers.WrittenAnswer:
        if not setting.has_problem:
            return answer
        return as_drawn(answer, setting.world, self.has_action_columns, whole=not self.states)


def _sample(
    row: Sequence[str], number: int, at: tuple[str, int], legal: Legal, setting: AskContext
) -> Transition:
    place = setting.place.at(*at)
    s, s2 = find_name(row[0], legal, "state", place), find_name(row[2], legal, "state", place)
    if not legal[s]:
        raise place.error(f"{s!r} is terminal, so no sample starts there. Remove this one.")
    a = setting.action(row[1], s, legal[s], *at)
    outcomes = setting.world.transitions[s][a] if setting.has_problem else ()
    rewards = {r for p, t, r in outcomes if p and t == s2}
    if outcomes and not rewards:
        raise place.error(
            f"in this problem {a!r} never leads from {s!r} to {s2!r}. Correct one or the other."
        )
    if not row[3:] and len(rewards) != 1:
        raise place.error("this sample needs its reward. Write: state, action, next_state, reward.")
    r = setting.number(row[3], f"the reward of sample {number}", *at) if row[3:] else rewards.pop()
    return s, a, r, s2, not legal[s2]
