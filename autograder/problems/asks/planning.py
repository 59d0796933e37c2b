"""Questions on sweeps and on the optimum of the known MDP."""

from collections.abc import Hashable, Sequence
from operator import itemgetter
from typing import ClassVar, Literal

from pydantic import Field

from autograder import questions
from autograder.documents.content import Block, Text, literal
from autograder.problems.asks.base import MAX_ENTRIES, MAX_STEPS, OnStates, StepCount, frozen, plural
from autograder.problems.describe import drawing
from autograder.problems.drawn import as_drawn
from autograder.problems.setting import AskContext, OwnResult, Posed
from autograder.problems.spec import Starting, StartingRows
from autograder.questions import Sweeps, Worked
from autograder.questions.sweeps import values_after
from autograder.written.answers import WrittenAnswer
from reference.mdp import solve
from reference.types import Values

MOST_STATES = 101  # That students answer for.
MOST_NAMES_IN_ORDER = 16


class OnModel(OnStates):
    needs_model: ClassVar[bool] = True
    has_action_columns: ClassVar[bool] = False

    def live(self, setting: AskContext) -> list[str]:
        return [s for s, actions in setting.world.transitions.items() if actions]

    def asked(self, setting: AskContext) -> list[str]:
        """Empty if all are asked for."""
        T, live = setting.world.transitions, self.live(setting)
        chosen = self.chosen(live, setting)
        count = len(chosen or live)
        entries = sum(len(T[s]) for s in chosen or live) if self.has_action_columns else count
        if count > MOST_STATES or entries > MAX_ENTRIES:
            size, limit = (
                (f"{count:,} states", MOST_STATES)
                if count > MOST_STATES
                else (f"{entries:,} actions", MAX_ENTRIES)
            )
            raise setting.place.error(
                f"students would answer for {size}, and the limit is {limit:,}. Name a few under 'states'."
            )
        return chosen

    def final(self, answer: WrittenAnswer, setting: AskContext) -> WrittenAnswer:
        return as_drawn(answer, setting.world, self.has_action_columns, whole=not self.states)


class Sweeping(OnModel):
    values: Starting = Field(default_factory=dict)
    """The values at the start. The others are 0."""
    in_place: bool = False
    """Each backup reads the newest values, with the states in the order in which they are first listed."""

    def sweeps(self, k: int, setting: AskContext) -> Sweeps:
        return Sweeps(k, setting.values(self.values, self.live(setting)), self.in_place)

    def start(self, sweeps: Sweeps, setting: AskContext) -> Text:
        if not sweeps.start:
            return "$V_0 = 0$"
        is_whole = len(sweeps.start) == len(self.live(setting))
        return "$V_0$ as below" if is_whole else "$V_0$ as below (and 0 elsewhere)"

    def how(self, method: str, sweeps: Sweeps, setting: AskContext) -> Text:
        start = self.start(sweeps, setting)
        if not sweeps.in_place:
            return f"{method} starts from {start}, and each sweep reads only the values of the sweep before."
        live = self.live(setting)
        order = f"in the order {', '.join(map(literal, live))}"
        if setting.world.rules:
            order = "row by row from the top, each from left to right"
        elif len(live) > MOST_NAMES_IN_ORDER:
            order = f"in the order {', '.join(map(literal, live[:4]))}, and so on to {literal(live[-1])}"
        return (
            f"{method} starts from {start}. Each sweep is in place: it takes the states {order}, "
            "and reads the newest values."
        )

    def start_table(self, sweeps: Sweeps) -> list[Block]:
        return [questions.values_table(dict(sweeps.start), "$V_0(s)$")] if sweeps.start else []


class Tabulated(Sweeping):
    k: StepCount
    """How many sweeps."""
    last_only: bool = False
    """Ask only for the values after the last sweep."""

    @property
    def first(self) -> int:
        return self.k if self.last_only else 1

    def request(self, asked: Sequence[str]) -> Text:
        rows = f"$V_{{{self.k}}}$"
        if self.first < self.k:
            rows = f"$V_1$ {'and' if self.k == 2 else 'to'} {rows}"
        return f"Give {rows}{self.scope(asked)}."


def _swept(sweeps: Sweeps) -> Hashable:
    return "swept", sweeps.k, frozen(sweeps.start), sweeps.in_place


class ValueIteration(Tabulated):
    """V after each of k sweeps."""

    ask: Literal["value_iteration"]

    def pose(self, setting: AskContext) -> Posed:
        asked, sweeps, symbol = self.asked(setting), self.sweeps(self.k, setting), setting.value_symbol
        worked = questions.value_iteration_table(
            setting.problem.P,
            setting.gamma,
            self.k,
            self.first,
            self.places,
            sweeps.start,
            self.in_place,
            asked,
            symbol,
        )
        for i in range(self.first, self.k + 1):
            setting.offer(_swept(sweeps._replace(k=i)), itemgetter(f"{symbol}{i}"))
        prompt = f"{self.how('Value iteration', sweeps, setting)} {self.request(asked)}"
        return Posed([prompt, *self.start_table(sweeps)], worked)


class _LookingAhead(Sweeping):
    k: int = Field(default=0, ge=0, le=MAX_STEPS)
    """How many sweeps come first. With none, give `values`."""

    def looked_at(self, setting: AskContext) -> tuple[Values, OwnResult | None, list[Block]]:
        """V_k, the student's own, and the part of the prompt that says what it is."""
        if not self.k and not self.values:
            raise setting.place.error("'k' is missing. Add it, or give the 'values' to look ahead on.")
        sweeps = self.sweeps(self.k, setting)
        V = values_after(setting.problem.P, setting.gamma, sweeps, self.asked(setting))
        how = (
            self.how("Value iteration", sweeps, setting) if self.k else f"Take {self.start(sweeps, setting)}."
        )
        return V, setting.own(_swept(sweeps)), [how, *self.start_table(sweeps)]


class GreedyPolicy(_LookingAhead):
    """The policy that one look-ahead on V_k gives."""

    ask: Literal["greedy_policy"]

    def pose(self, setting: AskContext) -> Posed:
        asked, (V, source, given) = self.asked(setting), self.looked_at(setting)
        worked = questions.greedy_actions(setting.problem.P, V, setting.gamma, source=source, states=asked)
        request = f"Give a policy{self.scope(asked)} that is greedy for one look-ahead on $V_{{{self.k}}}$."
        return Posed([*given, request], worked)


class LookAhead(_LookingAhead):
    """The Q-values that one look-ahead on V_k gives."""

    ask: Literal["look_ahead"]

    has_action_columns: ClassVar[bool] = True

    def pose(self, setting: AskContext) -> Posed:
        asked, (V, source, given) = self.asked(setting), self.looked_at(setting)
        worked = questions.look_ahead_table(setting.problem.P, V, setting.gamma, self.places, asked, source)
        request = f"Give $Q(s,a)$ of each action{self.scope(asked)}, by one look-ahead on $V_{{{self.k}}}$."
        return Posed([*given, request], worked)


class QIteration(OnModel):
    """Q after k sweeps."""

    ask: Literal["q_iteration"]
    k: StepCount
    """How many sweeps."""
    q: StartingRows = Field(default_factory=dict)
    """The values at the start, by state and action. The others are 0."""

    has_action_columns: ClassVar[bool] = True

    def pose(self, setting: AskContext) -> Posed:
        asked, P = self.asked(setting), setting.problem.P
        Q = setting.action_values(self.q, {s: list(P[s]) for s in P}, "q")
        prompt = (
            f"Q-value iteration starts from {'this table' if self.q else '$Q_0 = 0$'}, "
            "and each sweep reads only "
            f"the values of the sweep before. Give $Q_{{{self.k}}}${self.scope(asked)}."
        )
        worked = questions.q_iteration_table(P, setting.gamma, self.k, self.places, asked, Q)
        return Posed([prompt, questions.q_table(Q, "$Q_0(s,a)$")] if self.q else [prompt], worked)


class FiniteHorizon(OnModel):
    """The best value and action with each number of steps to go."""

    ask: Literal["finite_horizon"]
    horizon: StepCount
    """How many steps there are."""

    def pose(self, setting: AskContext) -> Posed:
        asked = self.asked(setting)
        prompt = (
            f"The process stops after {plural(self.horizon, 'step')}. With $k$ steps to go, "
            "$V_k$ is the best value "
            rf"and $\pi_k$ a best action. Give both{self.scope(asked)}, for each $k$ up to {self.horizon}."
        )
        worked = questions.finite_horizon_table(
            setting.problem.P, setting.gamma, self.horizon, self.places, asked, setting.value_symbol
        )
        return Posed([prompt], worked)


class _OnTheOptimum(OnModel):
    def explained(self, worked: Worked, setting: AskContext) -> Worked:
        """The look-ahead is printed once, and a grid is drawn."""
        result = "look-ahead on the optimum", tuple(self.asked(setting))
        if earlier := setting.earlier(result):
            worked = worked._replace(
                working=[f"The look-ahead on $V^*$ is worked out in part {literal(earlier.label)}."]
            )
        else:
            setting.offer(result)
        if not setting.world.layout or self.has_action_columns:
            return worked
        solution = solve(setting.problem.mdp)
        figure = drawing(setting.world, solution.V, solution.best_actions, "$V^*$ and the optimal actions")
        return worked._replace(working=[figure, *worked.working])


class OptimalValues(_OnTheOptimum):
    """V*."""

    ask: Literal["optimal_values"]

    def pose(self, setting: AskContext) -> Posed:
        asked = self.asked(setting)
        worked = questions.optimal_values(setting.problem.mdp, self.places, asked)
        setting.offer("V*")
        prompt = f"Give the optimal value $V^*(s)${self.scope(asked, ' of each state')}."
        return Posed([prompt], self.explained(worked, setting))


class OptimalQ(_OnTheOptimum):
    """Q*."""

    ask: Literal["optimal_q"]

    has_action_columns: ClassVar[bool] = True

    def pose(self, setting: AskContext) -> Posed:
        asked = self.asked(setting)
        worked = questions.optimal_q(setting.problem.mdp, self.places, asked, setting.own("V*"))
        setting.offer("Q*")
        prompt = f"Give the optimal value $Q^*(s,a)$ of each action{self.scope(asked)}."
        return Posed([prompt], self.explained(worked, setting))


class OptimalActions(_OnTheOptimum):
    """An optimal policy."""

    ask: Literal["optimal_actions"]
    every: bool = False
    """Ask for all the tied actions, not just one."""

    def pose(self, setting: AskContext) -> Posed:
        asked = self.asked(setting)
        if self.every:
            prompt = f"Give every action $a$ with $Q^*(s,a) = V^*(s)$,{self.scope(asked, ' for each state')}."
        elif setting.gamma == 1:
            prompt = (
                f"Give an optimal policy: one action{self.scope(asked, ' for each state')}, "
                "so as to earn $V^*$."
            )
        else:
            prompt = f"Give an optimal policy{self.scope(asked)}. Where actions tie, one of them is enough."
        worked = questions.optimal_policy(
            setting.problem.mdp, self.every, setting.own("V*"), setting.own("Q*"), asked
        )
        return Posed([prompt], self.explained(worked, setting))


KINDS = (
    ValueIteration,
    GreedyPolicy,
    LookAhead,
    QIteration,
    FiniteHorizon,
    OptimalValues,
    OptimalQ,
    OptimalActions,
)
