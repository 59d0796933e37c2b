"""The course's signatures, handed on to our right styles."""

import random

import book
import main_agent
import numpy as np
import ours


def _table(env):
    def outcomes(s, a):
        return [(p, s2, r, False) for s2, (r, p) in enumerate(env.transitions(s, a))]

    return {s: {a: outcomes(s, a) for a in env.A} for s in env.S}


def bellman_update(env, V, pi, s, gamma):
    V[s] = pi[s] @ [ours.q_value(_table(env), V, s, a, gamma) for a in env.A]


def q_greedify_policy(env, V, pi, s, gamma):
    pi[s] = np.eye(len(env.A))[ours.greedy_policy(_table(env), dict(enumerate(V)), gamma)[s]]


def bellman_optimality_update(env, V, s, gamma):
    V[s] = ours.bellman_sweep(_table(env), dict(enumerate(V)), gamma)[s]


def _action(row, epsilon):
    """Shuffled, so that ties go at random."""
    return book.epsilon_greedy_action(dict(random.sample(list(row.items()), len(row))), epsilon)


class EpsilonGreedyAgent(main_agent.Agent):
    def agent_step(self, reward, observation):
        a = self.last_action
        self.arm_count[a] += 1
        Q = {0: {a: self.q_values[a]}}
        self.q_values[a] = ours.q_learning_update(Q, 0, a, reward, 0, True, 1 / self.arm_count[a], 0)
        self.last_action = _action(dict(enumerate(self.q_values)), self.epsilon)
        return self.last_action


class _Stepped:
    """Turns the three calls of RL-Glue into whole steps."""

    def agent_init(self, info):
        self.info, self.rates, self.seen = info, (info["step_size"], info["discount"]), {}
        rows = range(info.get("num_states", 0))
        self.q = self.q_values = {s: dict.fromkeys(range(info["num_actions"]), 0.0) for s in rows}

    def agent_start(self, s):
        self.s, self.a = s, self.q and _action(self.q[s], self.info["epsilon"])
        return self.a

    def agent_step(self, r, s2):
        self.learn(self.s, self.a, r, s2, False)
        return self.agent_start(s2)

    def agent_end(self, r):
        self.learn(self.s, self.a, r, self.s, True)


class TDAgent(_Stepped):
    def learn(self, *step):
        self.values = ours.td0({s: self.values[s] for s in range(len(self.values))}, [[step]], *self.rates)


class QLearningAgent(_Stepped):
    def learn(self, s, a, *rest):
        self.q[s][a] = ours.q_learning_update(self.q, s, a, *rest, *self.rates)


class ExpectedSarsaAgent(_Stepped):
    def learn(self, s, a, *rest):
        self.q[s][a] = book.expected_sarsa_update(self.q, s, a, *rest, *self.rates, self.info["epsilon"])


class DynaQAgent(QLearningAgent):
    def learn(self, *step):
        self.seen[step[:2]] = step
        for again in [step, *random.choices(list(self.seen.values()), k=self.info["planning_steps"])]:
            super().learn(*again)
