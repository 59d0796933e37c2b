"""Policy iteration, round by round."""

from collections.abc import Iterator, Sequence
from typing import Any

from autograder.documents.content import Block, Text
from autograder.questions.planning import (
    decided,
    forced_states,
    greedy_sets,
    in_tempting_order,
)
from autograder.questions.policies import policy_backups
from autograder.questions.whiteboard import (
    MOST_BACKUPS,
    Worked,
    all_actions,
    backups,
    live_states,
    states_in_full,
)
from autograder.written import answers
from autograder.written.answers import Definitions, Own
from reference import planning
from reference.mdp import MDP, evaluate
from reference.types import Number, Policy, State, Table

Rows = dict[str, dict[Any, Any]]


def policy_iteration_trace(
    P: Table,
    gamma: Number,
    policy: Policy,
    rounds: int,
    sweeps: int | None = None,
    places: int = 2,
    offered: int = 0,
    states: Sequence[State] = (),
    symbol: str = "V",
) -> Worked:
    """Rows V_pi0, pi1, V_pi1, pi2, ... by exact evaluation, which must be finite.

    With `sweeps`, each evaluation is the rows V0_pi0 to Vk_pi0 from zero, and a trace in which each
    evaluation starts from the last one's values is right too. Rows for `offered` rounds are printed, so that
    their number does not tell when the policy is stable.
    """
    cold = _Trace(P, gamma, policy, rounds, sweeps, states, symbol, warm=False)
    answer: answers.WrittenAnswer = cold.table(places, offered)
    if sweeps is not None and rounds > 1:
        warm = _Trace(P, gamma, policy, rounds, sweeps, states, symbol, warm=True).table(places, offered)
        answer = answers.Either({"each evaluation starting from 0": answer, "a warm start": warm})
    return Worked(answer, list(cold.working()))


class _Trace:
    def __init__(
        self,
        P: Table,
        gamma: Number,
        start: Policy,
        rounds: int,
        sweeps: int | None,
        states: Sequence[State],
        symbol: str,
        warm: bool,
    ) -> None:
        self.P, self.gamma, self.start = P, gamma, start
        self.asked = states or live_states(P)
        self.rounds, self.sweeps, self.symbol, self.warm = rounds, sweeps, symbol, warm
        self.key = self.rows(planning, {})

    def value_rows(self, i: int) -> dict[str, str]:
        """The labels of one evaluation's rows, with their symbols."""
        if self.sweeps is None:
            return {f"{self.symbol}_pi{i}": rf"V^{{\pi_{{{i}}}}}"}
        return {f"{self.symbol}{k}_pi{i}": rf"V_{{{k}}}^{{\pi_{{{i}}}}}" for k in range(self.sweeps + 1)}

    def rows(self, steps: Definitions, own: Rows) -> Rows:
        """Each row from the row before it: the student's, where `own` has one."""
        P, policy, V = self.P, self.start, planning.zeros(self.P)
        rows: Rows = {}
        for i in range(self.rounds):
            for k, row in enumerate(self.value_rows(i)):
                if self.sweeps is None:
                    V = evaluate(MDP.from_table(P, self.gamma), policy)
                elif k:
                    V = steps.bellman_sweep(in_tempting_order(planning.following(P, policy)), V, self.gamma)
                elif not self.warm:
                    V = planning.zeros(P)
                rows[row] = {s: V[s] for s in live_states(P)}
                V = V | own.get(row, {})
            greedy = greedy_sets(steps, P, V, self.gamma)
            row = f"pi{i + 1}"
            rows[row] = {s: sorted(tied, key=lambda a: a != policy[s]) for s, tied in greedy.items()}
            policy = {s: tied[0] for s, tied in rows[row].items()} | own.get(row, {})
        return rows

    def as_asked(self, rows: Rows) -> Rows:
        return {name: {s: row[s] for s in self.asked if s in row} for name, row in rows.items()}

    def rule(self, steps: Definitions, own: Own) -> Rows:
        rows, key = self.as_asked(self.rows(steps, own.this)), self.as_asked(self.key)
        for i in range(self.rounds):
            greedy, last = rows[f"pi{i + 1}"], list(self.value_rows(i))[-1]
            # Other values than the key's, as after another tie-break, may tie all: the action then stays.
            stays = {s: tied[:1] for s, tied in greedy.items() if own.this[last] != key[last]}
            rows[f"pi{i + 1}"] = stays | decided(self.P, greedy)
        return rows

    def table(self, places: int, offered: int) -> answers.TableAnswer:
        actions, cells = all_actions({s: self.P[s] for s in self.asked}), self.as_asked(self.key)
        headings: dict[str, Text] = {}
        for i in range(self.rounds):
            row = f"pi{i + 1}"
            cells[row] = {s: answers.Choice(actions, tied) for s, tied in cells[row].items()}
        spare: Rows = {}
        for i in range(self.rounds, offered):
            spare |= {name: dict.fromkeys(cells["pi1"], 0) for name in self.value_rows(i)}
            spare[f"pi{i + 1}"] = cells["pi1"]
        for i in range(max(self.rounds, offered)):
            headings |= {name: f"${symbol}$" for name, symbol in self.value_rows(i).items()}
            headings[f"pi{i + 1}"] = rf"$\pi_{{{i + 1}}}$"
        mistakes = ["in-place-when-k-steps-asked", "reward-discounted", "discount-omitted"]
        return answers.TableAnswer(
            cells,
            places,
            self.rule,
            mistakes,
            corner="$s$",
            headings=headings,
            from_zero=self.sweeps is not None,
            forced=forced_states(self.P),
            states=states_in_full(self.P, self.asked),
            spare=spare,
        )

    def working(self) -> Iterator[Block]:
        P, policy, zeros = self.P, self.start, planning.zeros(self.P)
        shown = self.asked if len(P) > MOST_BACKUPS else ()
        for i in range(self.rounds):
            yield rf"**Evaluate $\pi_{{{i}}}$.**"
            V = before = zeros
            for k, (row, symbol) in enumerate(self.value_rows(i).items()):
                before, V = V, zeros | self.key[row]
                if self.sweeps is None:
                    yield policy_backups(P, policy, V, self.gamma, symbol, shown)
                elif k > 1 and before == V:
                    yield f"Another sweep changes nothing, which gives ${symbol}$."
                elif k:
                    yield policy_backups(P, policy, before, self.gamma, symbol, shown)
            yield backups(P, V, self.gamma, rf"Improve: $\pi_{{{i + 1}}}$ takes the best action.", shown)
            policy = {s: tied[0] for s, tied in self.key[f"pi{i + 1}"].items()}
