"""Questions on returns, and on what whole episodes let one estimate."""

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, Literal

from pydantic import Field

from autograder import questions
from autograder.documents.content import tex
from autograder.problems.asks.base import Asked
from autograder.problems.asks.samples import MAX_SAMPLES, Experience, Sampled
from autograder.problems.given_policy import UNIFORM, PolicySpec, read_policy, shown_policy
from autograder.problems.setting import AskContext, Posed
from autograder.problems.spec import StartingRows, TypedNames
from autograder.questions.policies import chances
from autograder.written.answers import WrittenAnswer


class Return(Asked):
    """The discounted return of a sequence of rewards."""

    ask: Literal["return"]
    rewards: TypedNames = Field(default_factory=list, max_length=MAX_SAMPLES)
    """In order, from the first."""
    then: TypedNames = Field(default_factory=list, max_length=MAX_SAMPLES)
    """One reward or several, which then repeat for ever."""
    every: bool = False
    """Ask for the return from each step, not only from the first."""

    def pose(self, setting: AskContext) -> Posed:
        if not self.rewards and not self.then:
            raise setting.place.error("'rewards' is missing. Add it.")
        rewards = [setting.number(r, f"reward {i + 1}", "rewards", i) for i, r in enumerate(self.rewards)]
        then = [setting.number(r, f"repeating reward {i + 1}", "then", i) for i, r in enumerate(self.then)]
        worked = questions.sequence_returns(rewards, setting.gamma, then, self.every, self.places)
        first, later = (", ".join(f"${tex(r)}$" for r in each) for each in (rewards, then))
        sequence = f"{first}, and then the episode ends"
        if then:
            sequence = f"{first}{', and then ' if rewards else ''}{later} again and again for ever"
        wanted = "each return $G_t$" if self.every else "the return $G_0$"
        prompt = (
            rf"The rewards $R_1, R_2, \ldots$ are {sequence}. Give {wanted}, "
            f"where $G_t$ starts with $R_{{t+1}}$."
        )
        return Posed([prompt], worked)


class _Averaging(Sampled):
    def typing_order(self, answered: Sequence[str], seen: Experience) -> Sequence[str]:
        return [*answered, *(s for s in seen.legal if s not in answered)]


class DirectEvaluation(_Averaging):
    """The mean return from each state. The samples are whole episodes."""

    ask: Literal["direct_evaluation"]
    first_visit: bool = False

    def pose(self, setting: AskContext) -> Posed:
        seen = self.experience(setting)
        seen.check_episodes()
        visits = "the first visit in each episode" if self.first_visit else "every visit"
        prompt = (
            "Estimate the value of each visited state as its mean discounted return, "
            f"counting {visits}.{self.only()}"
        )
        worked = questions.direct_values(seen.episodes, setting.gamma, self.first_visit, self.places)
        return Posed([prompt, *seen.shown()], self.narrowed(worked, seen, setting))


class BatchTD(_Averaging):
    """The values on which TD(0) settles when it is shown the same whole episodes again and again."""

    ask: Literal["batch_td"]

    def pose(self, setting: AskContext) -> Posed:
        seen = self.experience(setting)
        seen.check_episodes()
        prompt = (
            "TD(0) is run on these episodes in batch until it converges. "
            f"Give the value of each visited state.{self.only()}"
        )
        worked = questions.batch_td_values(seen.episodes, setting.gamma, self.places)
        return Posed([prompt, *seen.shown()], self.narrowed(worked, seen, setting))


class LearnedModel(Sampled):
    """The transition probabilities and rewards that the samples give."""

    ask: Literal["learned_model"]

    def pose(self, setting: AskContext) -> Posed:
        seen = self.experience(setting)
        prompt = rf"From these samples alone, estimate $\hat T(s,a,s')$ and $\hat R(s,a,s')$.{self.only()}"
        if self.episodes:
            prompt += " Call the one action `step`."
        worked = questions.learned_model(seen.episodes, self.places, self.chosen(seen.visited, setting))
        return Posed([prompt, *seen.shown()], worked)


class MonteCarloControl(Sampled):
    """The mean first-visit return of each state and action, and the greedy actions."""

    ask: Literal["mc_control"]
    q: StartingRows = Field(default_factory=dict)
    """What the pairs that are never tried are worth, by state and action. The others are 0."""

    has_action_columns: ClassVar[bool] = True

    def further_names(self) -> tuple[Iterable[str], Iterable[str]]:
        return self.q, [a for row in self.q.values() for a in row]

    def pose(self, setting: AskContext) -> Posed:
        seen = self.experience(setting)
        seen.check_episodes()
        whole = setting.action_values(self.q, seen.legal, "q")
        Q = {s: whole[s] for s in seen.visited}
        untried = "keeps its value in this table" if self.q else "is worth 0"
        prompt = (
            "Estimate $Q(s,a)$ for each pair that was tried, "
            "as the mean discounted return after its first visit in "
            "each episode. Then give a greedy action for each state. "
            f"A pair that was never tried {untried}.{self.only()}"
        )
        worked = questions.monte_carlo_q(Q, seen.episodes, setting.gamma, self.places)
        table = [questions.q_table(Q)] if self.q else []
        return Posed([prompt, *table, *seen.shown()], self.narrowed(worked, seen, setting))


class OffPolicyEvaluation(Sampled):
    """Importance ratios, and the values of one policy from the episodes of another."""

    ask: Literal["off_policy_evaluation"]
    target: PolicySpec
    """The policy to evaluate."""
    behaviour: PolicySpec
    """The policy that played the episodes."""
    weighted: bool = False
    """Weighted importance sampling, not ordinary."""

    def further_names(self) -> tuple[Iterable[str], Iterable[str]]:
        ways = [*self.target.values(), *self.behaviour.values()]
        actions = [a for way in ways for a in ([way] if isinstance(way, str) else way) if a != UNIFORM]
        return [*self.target, *self.behaviour], actions

    def pose(self, setting: AskContext) -> Posed:
        seen = self.experience(setting)
        seen.check_episodes()
        target = read_policy(self.target, seen.legal, setting, "target")
        behaviour = read_policy(self.behaviour, seen.legal, setting, "behaviour")
        pi, b = (_in_full(policy, seen) for policy in (target, behaviour))
        for (s, a, *_), place in zip(seen.samples, seen.places):
            if not b[s][a]:
                raise place.error(
                    f"the behaviour policy never takes {a!r} in {s!r}. Correct one or the other."
                )
        worked = questions.importance_estimates(
            seen.episodes,
            pi,
            b,
            setting.gamma,
            self.weighted,
            self.places,
            self.chosen(seen.visited, setting),
            setting.value_symbol,
        )
        prompt = (
            "These episodes were played by $b$. "
            rf"Estimate $V^\pi$ by {'weighted' if self.weighted else 'ordinary'} "
            "importance sampling on first visits. "
            r"Give the ratio $\rho_i$ of the visit in each episode $i$, from the "
            f"visit's own action on, and the estimate.{self.only()}"
        )
        shown = [*shown_policy(target, seen.legal, r"\pi"), *shown_policy(behaviour, seen.legal, "b")]
        return Posed([prompt, *shown, *seen.shown()], worked)

    def final(self, answer: WrittenAnswer, setting: AskContext) -> WrittenAnswer:
        return answer


def _in_full(policy: dict[str, Any], seen: Experience) -> dict[str, dict[str, Any]]:
    return {s: dict.fromkeys(seen.legal[s], 0) | chances(policy, s) for s in policy}


KINDS = (Return, DirectEvaluation, BatchTD, LearnedModel, MonteCarloControl, OffPolicyEvaluation)
