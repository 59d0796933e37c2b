"""Questions that ask for the model itself."""

from dataclasses import replace
from typing import ClassVar, Literal

from autograder.problems.asks.base import MAX_ENTRIES, listed
from autograder.problems.asks.planning import OnModel
from autograder.problems.problem import STEP
from autograder.problems.setting import AskContext, Posed
from autograder.questions.model import probability_list, reward_list, state_reward_row, transition_matrix
from autograder.written import answers


class _ForTheModel(OnModel):
    asks_for_model: ClassVar[bool] = True

    def asked(self, setting: AskContext) -> list[str]:
        chosen, T = super().asked(setting), setting.world.transitions
        if (size := sum(len(T[s][a]) for s in chosen or T for a in T[s])) > MAX_ENTRIES:
            raise setting.place.error(
                f"students would list {size:,} transitions, and the limit is {MAX_ENTRIES:,}. "
                "Name a few under 'states'."
            )
        return chosen

    def final(self, answer: answers.WrittenAnswer, setting: AskContext) -> answers.WrittenAnswer:
        return (
            replace(answer, places=self.places) if isinstance(answer, answers.TransitionsAnswer) else answer
        )


def _out_of(states: list[str]) -> str:
    return f" out of {listed(states)}" if states else ""


class AskedTransitions(_ForTheModel):
    """T, written down from your description. The handout then leaves the table out."""

    ask: Literal["transitions"]

    def pose(self, setting: AskContext) -> Posed:
        asked, P = self.asked(setting), setting.world.as_told()
        out_of = _out_of(asked)
        if not setting.world.has_actions:
            prompt = f"Give the probability $T(s,s')$ of each transition{out_of}, with a row for each $s$."
            return Posed([prompt], transition_matrix(P, self.places, asked))
        prompt = f"Write down $T(s,a,s')$ for each transition{out_of} that can happen."
        return Posed([prompt], probability_list(P, asked))


class AskedRewards(_ForTheModel):
    """R, written down from your description. The handout then leaves the table out."""

    ask: Literal["rewards"]

    def pose(self, setting: AskContext) -> Posed:
        asked, world = self.asked(setting), setting.world
        if world.state_rewards:
            R = {s: world.state_rewards[s] for s in asked or world.state_rewards}
            return Posed(
                [f"Give the reward $R(s)${self.scope(asked, ' of each state')}."],
                state_reward_row(R, self.places),
            )
        if not world.has_actions:
            prompt = f"Give the expected reward $R(s)$ of the step{_out_of(asked) or ' out of each state'}."
            T = world.transitions
            R = {s: sum(p * r for p, _, r in T[s][STEP]) for s in asked or self.live(setting)}
            return Posed([prompt], state_reward_row(R, self.places))
        prompt = (
            f"Write down $R(s,a,s')$ for each transition{_out_of(asked)} that can happen, unless it is 0."
        )
        return Posed([prompt], reward_list(world.as_told(), asked))


KINDS = (AskedTransitions, AskedRewards)
