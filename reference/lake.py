"""Learning on FrozenLake, where ε decays from episode to episode and a fall into a hole is made to cost 1."""

from collections.abc import Callable, Sequence
from typing import Any

from reference.chance import Chance
from reference.control import q_learning, sarsa_lambda
from reference.estimation import visit_returns
from reference.learning import act, blend
from reference.multistep import Traces, credited, eligible, fresh_traces, td_delta, traces_after
from reference.types import Action, Episode, Number, Policy, QValues, Row, State, Transition, Values


def schedule(episodes: int, epsilon: Number, least: Number, decay: Number) -> list[Number]:
    """One of many fair ways for ε to fall towards its least."""
    return [max(least, epsilon * (1 - decay) ** n) for n in range(episodes)]


def with_hole_penalty(r: Number, terminated: bool) -> Number:
    """Only the goal pays, so an episode that ends for nothing has ended in a hole."""
    return -1 if terminated and r == 0 else r


def as_paid(r: Number, terminated: bool) -> Number:
    return r


def reported(paid: Number, learned_from: Number) -> Number:
    """What an episode's total counts."""
    return learned_from


class Lake:
    """Stands between a loop and its environment and Chance, to decay ε, and rewrite and total rewards."""

    def __init__(
        self, env: Any, chance: Chance, rates: Sequence[Number], reward: Callable[..., Number], count: Any
    ) -> None:
        self._env, self._chance, self._rates, self._reward, self._count = env, chance, rates, reward, count
        self.totals: list[Number] = []
        self.unseen = chance.unseen

    def reset(self) -> Any:
        self.totals.append(0)
        return self._env.reset()

    def step(self, a: Action) -> Any:
        s2, paid, terminated, *rest = self._env.step(a)
        r = self._reward(paid, terminated)
        self.totals[-1] += self._count(paid, r)
        return s2, r, terminated, *rest

    def action(self, scores: Row, exploring: Row) -> Action:
        rate = self._rates[min(len(self.totals), len(self._rates)) - 1]
        return self._chance.action(scores, {a: p * rate for a, p in exploring.items()})


def lake_q_learning(
    env: Any,
    Q: QValues,
    episodes: int,
    alpha: Number,
    gamma: Number,
    epsilon: Number,
    min_epsilon: Number,
    epsilon_decay: Number,
    chance: Chance,
) -> tuple[QValues, list[Number]]:
    """With the total reward of each episode."""
    lake = Lake(
        env, chance, schedule(episodes, epsilon, min_epsilon, epsilon_decay), with_hole_penalty, reported
    )
    return q_learning(lake, Q, episodes, alpha, gamma, 1.0, lake), lake.totals


def lake_sarsa_lambda(
    env: Any,
    Q: QValues,
    episodes: int,
    lam: Number,
    alpha: Number,
    gamma: Number,
    epsilon: Number,
    min_epsilon: Number,
    epsilon_decay: Number,
    chance: Chance,
) -> QValues:
    lake = Lake(env, chance, schedule(episodes, epsilon, min_epsilon, epsilon_decay), as_paid, reported)
    return sarsa_lambda(lake, Q, episodes, lam, alpha, gamma, 1.0, lake)


def policy_step(env: Any, s: State, policy: Policy, chance: Chance) -> tuple[Transition, bool]:
    """With whether the episode is over."""
    a = chance.action({policy[s]: 0}, {})
    s2, r, done, over = act(env, a)
    return (s, a, as_paid(r, done), s2, done), over


def learned_returns(episode: Episode, number: int, gamma: Number) -> list[tuple[State, Number]]:
    """What episode `number`, from 0, teaches: the return after each state's first visit."""
    return list(visit_returns(episode, gamma, True))


def lake_monte_carlo(
    env: Any, V: Values, policy: Policy, episodes: int, alpha: Number, gamma: Number, chance: Chance
) -> Values:
    """Constant-α Monte Carlo prediction, equation 6.1"""
    for number in range(episodes):
        episode: list[Transition] = []
        s, over = env.reset()[0], False
        while not over:
            step, over = policy_step(env, s, policy, chance)
            episode.append(step)
            s = step[3]
        for s, G in learned_returns(episode, number, gamma):
            V[s] = blend(V[s], G, alpha)
    return V


def lake_td_lambda(
    env: Any,
    V: Values,
    policy: Policy,
    episodes: int,
    lam: Number,
    alpha: Number,
    gamma: Number,
    chance: Chance,
) -> Values:
    z: Traces = {}
    for _ in range(episodes):
        z = fresh_traces(z)
        s, over = env.reset()[0], False
        while not over:
            (_, _, r, s2, done), over = policy_step(env, s, policy, chance)
            delta = td_delta(V[s], r, V[s2], done, gamma)
            z = traces_after(z, s, lam, gamma)
            for state, trace in eligible(z, s).items():
                V[state] = credited(V[state], trace, delta, alpha)
            s = s2
    return V


def first_table(states: int, actions: int) -> list[list[float]]:
    return [[0.0] * actions for _ in range(states)]
