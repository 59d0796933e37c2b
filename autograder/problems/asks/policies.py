"""Questions on a given policy."""

from typing import Any, ClassVar, Literal

from pydantic import Field

from autograder import questions
from autograder.documents.content import Block, Text, code
from autograder.problems.asks.base import MAX_STEPS, StepCount, frozen, plural
from autograder.problems.asks.planning import OnModel, Tabulated
from autograder.problems.given_policy import PolicySpec, is_deterministic, read_policy, shown_policy
from autograder.problems.setting import AskContext, Posed
from autograder.problems.spec import TypedName
from autograder.questions.policies import chances, value_name, values_of
from autograder.written import answers
from reference import planning
from reference.types import Policy, Values

ROUNDS_OFFERED = 4  # The blank has the next multiple of this above the number that is needed.


class OnPolicy(OnModel):
    policy: PolicySpec = Field(default_factory=dict)
    """An action, `uniform` or {action: chance} for each state or `otherwise`; or one action for all."""

    def given(self, setting: AskContext) -> dict[str, Any]:
        return read_policy(self.policy, _legal(setting), setting)

    def shown(self, policy: dict[str, Any], setting: AskContext, symbol: str = r"\pi") -> list[Block]:
        return shown_policy(policy, _legal(setting), symbol, setting.world)

    def finite_values(self, policy: dict[str, Any], setting: AskContext) -> Values:
        V = values_of(setting.problem.P, policy, setting.gamma)
        for s, value in V.items():
            if isinstance(value, float):
                raise setting.place.at("policy").error(
                    f"at gamma 1 the value of {s!r} is unbounded, because a policy never ends from there. "
                    "Choose a policy that ends, or a gamma below 1."
                )
        return V


def _legal(setting: AskContext) -> dict[str, list[str]]:
    return {s: list(actions) for s, actions in setting.world.transitions.items()}


def under(shown: list[Block]) -> Text:
    return r" under the policy $\pi$" if shown else ""


class PolicyValue(OnPolicy):
    """The exact value of a given policy, or of a Markov reward process."""

    ask: Literal["policy_value"]

    def pose(self, setting: AskContext) -> Posed:
        asked, policy = self.asked(setting), self.given(setting)
        self.finite_values(policy, setting)
        setting.offer(("value", frozen(policy)))
        shown = self.shown(policy, setting)
        symbol = r"V^\pi" if shown else "V"
        prompt = f"Give the value ${symbol}(s)${self.scope(asked, ' of each state')}{under(shown)}."
        return Posed(
            [prompt, *shown], questions.policy_values(setting.problem.mdp, policy, self.places, asked)
        )


class PolicyQ(OnPolicy):
    """The value of each action, when a given policy is followed afterwards."""

    ask: Literal["policy_q"]

    has_action_columns: ClassVar[bool] = True

    def pose(self, setting: AskContext) -> Posed:
        asked, policy = self.asked(setting), self.given(setting)
        self.finite_values(policy, setting)
        source, shown = setting.own(("value", frozen(policy))), self.shown(policy, setting)
        prompt = rf"Give the value $Q^\pi(s,a)$ of each action{self.scope(asked)}{under(shown)}."
        return Posed(
            [prompt, *shown], questions.policy_q(setting.problem.mdp, policy, self.places, asked, source)
        )


class PolicyEvaluation(OnPolicy, Tabulated):
    """A policy's V after each of k sweeps."""

    ask: Literal["policy_evaluation"]

    def pose(self, setting: AskContext) -> Posed:
        asked, policy, sweeps = self.asked(setting), self.given(setting), self.sweeps(self.k, setting)
        worked = questions.evaluation_table(
            setting.problem.P,
            policy,
            setting.gamma,
            sweeps,
            self.first,
            self.places,
            asked,
            setting.value_symbol,
        )
        shown = self.shown(policy, setting)
        method = r"Evaluation of the policy $\pi$" if shown else "Evaluation"
        prompt = f"{self.how(method, sweeps, setting)} {self.request(asked)}"
        return Posed([prompt, *shown, *self.start_table(sweeps)], worked)


class BellmanEquation(OnPolicy):
    """A policy's Bellman equation at one state, in numbers."""

    ask: Literal["bellman_equation"]
    state: TypedName | None = None
    """Or several, under `states`."""

    def pose(self, setting: AskContext) -> Posed:
        policy, live, symbol = self.given(setting), self.live(setting), setting.value_symbol
        asked = [setting.live_state(self.state, live, "state")] if self.state else self.asked(setting) or live
        each = {
            s: questions.bellman_equation(
                setting.problem.P, policy, s, setting.gamma, self.places, symbol, setting.stated(())
            )
            for s in asked
        }
        fields = answers.Fields({s: worked.answer for s, worked in each.items()})
        working = [block for worked in each.values() for block in worked.working]
        shown = self.shown(policy, setting)
        prompt = (
            f"Write the Bellman equation{self.scope(asked)}{under(shown)}, in numbers and in values such as "
            f"{code(value_name(symbol, asked[0]))}."
        )
        return Posed(
            [prompt, *shown], questions.Worked(fields if asked[1:] else each[asked[0]].answer, working)
        )


class PolicyIteration(OnPolicy):
    """The values and policies of policy iteration, round by round."""

    ask: Literal["policy_iteration"]
    policy: PolicySpec
    """The first policy."""
    rounds: StepCount | None = None
    """By default, until the policy stays the same."""
    sweeps: StepCount | None = None
    """Evaluate by this many sweeps, not exactly."""

    def pose(self, setting: AskContext) -> Posed:
        asked, given = self.asked(setting), self.given(setting)
        if not is_deterministic(given):
            raise setting.place.at("policy").error("policy iteration starts from one action for each state.")
        policy = {s: next(iter(chances(given, s))) for s in given}
        rounds, is_stable = (self.rounds or 2, False) if self.sweeps else self._exact_rounds(policy, setting)
        offered, run = 0, rf"Run {plural(rounds, 'round')} of policy iteration from $\pi_0$."
        if is_stable and not self.rounds:
            offered = (rounds // ROUNDS_OFFERED + 1) * ROUNDS_OFFERED
            run = (
                r"Run policy iteration from $\pi_0$ until the policy stays the same, "
                "and leave later rows blank."
            )
        how = f"by {plural(self.sweeps, 'batch sweep')} from 0" if self.sweeps else "exactly"
        prompt = (
            f"{run} Evaluate each policy {how}, and then improve it by one look-ahead. Where actions tie, "
            "any of "
            "them is accepted, and the usual choice is to keep the current "
            f"one.{' Answer' + self.scope(asked) + '.' if asked else ''}"
        )
        worked = questions.policy_iteration_trace(
            setting.problem.P,
            setting.gamma,
            policy,
            rounds,
            self.sweeps,
            self.places,
            offered,
            asked,
            setting.value_symbol,
        )
        if isinstance(worked.answer, answers.Either):  # The prompt rules out a warm start.
            worked = worked._replace(answer=worked.answer.first)
        return Posed([prompt, *self.shown(policy, setting, r"\pi_0")], worked)

    def _exact_rounds(self, policy: Policy, setting: AskContext) -> tuple[int, bool]:
        """How many there are, and whether the policy is then stable."""
        for rounds in range(1, (self.rounds or MAX_STEPS) + 1):
            V, old = self.finite_values(policy, setting), policy
            policy = planning.improve(setting.problem.P, V, policy, setting.gamma)
            if policy == old:
                return self.rounds or rounds, True
        return rounds, False


KINDS = (PolicyValue, PolicyQ, PolicyEvaluation, BellmanEquation, PolicyIteration)
