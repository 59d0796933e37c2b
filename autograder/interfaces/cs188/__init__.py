"""The driver for valueIterationAgents.py and qlearningAgents.py. It uses the agents' public methods only."""

import sys
from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from autograder.interfaces.cs188 import agents, tables, util
from autograder.interfaces.stand_ins import for_demos_only

DRAWS = 20_000  # With a margin of 0.025, right code fails with a chance below 3e-11 for each action.
END = "TERMINAL_STATE"


def prepare() -> None:
    """Our stand-ins come before any copy of the course's own files, which may be Python 2."""
    for_demos_only(("gridworld", "backend", "model", "nn"))
    sys.modules.update(util=util, mdp=tables, featureExtractors=tables, learningAgents=agents, game=agents)


def _method(agent: Any, name: str, older: str) -> Any:
    """Before 2013 the handouts had only the shorter names."""
    return getattr(agent, name, None) or getattr(agent, older)


def _values(Agent: Any, P: Any, gamma: float, k: int) -> Any:
    agent = Agent(tables.MarkovDecisionProcess(P), gamma, k)
    return {s: agent.getValue(s) for s in P}


def _q_values(Agent: Any, P: Any, gamma: float, k: int) -> Any:
    look_ahead = _method(
        Agent(tables.MarkovDecisionProcess(P), gamma, k - 1), "computeQValueFromValues", "getQValue"
    )
    return {s: {a: look_ahead(s, a) for a in P[s]} for s in P}


def _actions(Agent: Any, P: Any, gamma: float, k: int) -> Any:
    best = _method(Agent(tables.MarkovDecisionProcess(P), gamma, k), "computeActionFromValues", "getPolicy")
    return {s: best(s) for s in P}


def _holding(Agent: Any, Q: Any, alpha: float = 1.0, gamma: float = 0.5, epsilon: float = 0.0) -> Any:
    """An agent that has learned Q: from 0, one last step that pays q / alpha leaves q. A 0 stays unseen."""
    agent = Agent(actionFn=lambda s: list(Q.get(s, ())), epsilon=epsilon, alpha=alpha, gamma=gamma)
    for s, row in Q.items():
        for a, q in row.items():
            if q:
                agent.update(s, a, END, q / alpha)
    return agent


def _update(
    Agent: Any, Q: Any, s: Any, a: Any, r: float, s2: Any, done: bool, alpha: float, gamma: float
) -> Any:
    agent = _holding(Agent, Q, alpha, gamma)
    agent.update(s, a, END if done else s2, r)
    return agent.getQValue(s, a)


def _for_each_state(method: str, older: str, Agent: Any, Q: Any) -> Any:
    ask = _method(_holding(Agent, Q), method, older)
    return {s: ask(s) for s in Q}


def _frequencies(Agent: Any, q: Any, epsilon: float) -> Any:
    agent = _holding(Agent, {"here": q}, epsilon=epsilon)
    for _ in range(200):
        agent.getAction(END)
    answers = [agent.getAction("here") for _ in range(DRAWS)]
    if odd := [answer for answer in answers if not isinstance(answer, str)]:
        return None if odd[0] is None else f"{odd[0]!r}, in place of an action"
    counts = Counter(answers)
    return dict.fromkeys(q, 0.0) | {a: count / DRAWS for a, count in counts.items()}


def _weighted(Agent: Any, w: Any, features: Any, after: Any, alpha: float = 1.0, gamma: float = 0.5) -> Any:
    table = {"here": {"act": features}, "next": {f"act{i}": f for i, f in enumerate(after)}}
    tables.TableExtractor.table = table
    agent = Agent(
        extractor="TableExtractor",
        actionFn=lambda s: list(table.get(s, ())),
        epsilon=0.0,
        alpha=alpha,
        gamma=gamma,
    )
    _weights(agent).update(w)
    return agent


def _weights(agent: Any) -> Any:
    return agent.getWeights() if hasattr(agent, "getWeights") else agent.weights


def _linear_update(Agent: Any, w: Any, features: Any, r: float, after: Any, done: bool, *rates: float) -> Any:
    agent = _weighted(Agent, w, features, after, *rates)
    agent.update("here", "act", END if done else "next", r)
    return dict(_weights(agent))


_TRANSLATIONS: dict[str, Callable[..., Any]] = {
    "ValueIterationAgent.computeQValueFromValues": _q_values,
    "ValueIterationAgent.getValue": _values,
    "ValueIterationAgent.computeActionFromValues": _actions,
    "QLearningAgent.update": _update,
    "QLearningAgent.computeValueFromQValues": partial(_for_each_state, "computeValueFromQValues", "getValue"),
    "QLearningAgent.computeActionFromQValues": partial(
        _for_each_state, "computeActionFromQValues", "getPolicy"
    ),
    "QLearningAgent.getAction": _frequencies,
    "ApproximateQAgent.getQValue": lambda Agent, w, f: _weighted(Agent, w, f, []).getQValue("here", "act"),
    "ApproximateQAgent.update": _linear_update,
}


def bind(name: str, modules: Mapping[str, Any]) -> Callable[..., Any] | None:
    agent = name.partition(".")[0]
    module = modules.get("valueIterationAgents" if agent == "ValueIterationAgent" else "qlearningAgents")
    Agent = getattr(module, agent, None)
    return partial(_TRANSLATIONS[name], Agent) if callable(Agent) else None
