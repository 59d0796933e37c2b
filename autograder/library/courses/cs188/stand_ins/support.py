"""Helpers for the calls of cs188. They run in the student's process."""

import sys
from contextlib import suppress
from functools import lru_cache
from typing import Any

from autograder.code.calling.noting import noted
from autograder.code.calling.results import frequencies

END = "TERMINAL_STATE"
# Each under its name of today, and its older one.
Q_METHODS, ACTION_METHODS = "computeQValueFromValues getQValue", "computeActionFromValues getPolicy"
BEST_VALUE, BEST_ACTION = "computeValueFromQValues", "computeActionFromQValues"
TRIES = 12  # A choice among three at random is right in all of them once in 500,000 times.


def but_for_terminals(error: Exception, method: Any = None, table: Any = ()) -> Any:
    """Every case has a terminal state, so a crash there would otherwise hide all the rest."""
    try:
        found = {s: method(s) for s in table if table[s]}
    except Exception:
        raise error from None
    if not found or len(found) == len(table):
        raise error
    return noted(found, "no-actions-crash", f"At a terminal state it raised {type(error).__name__}: {error}")


def zero_at_terminals(values: Any, Q: Any) -> Any:
    """Elsewhere None may stand for a terminal's value. Here `update` computes with it."""
    if any(not Q[s] and values.get(s, 0) is None for s in Q):
        return noted(
            values, "wrong-at-terminals", "It returned None at a terminal state, which is worth 0.0."
        )
    return values


def inherited(result: Any, student: Any, method: str) -> Any:
    """The handout asks for getQValue to be used, since ApproximateQAgent inherits this method."""
    Agent = getattr(student, "ApproximateQAgent", None)
    in_use = tuple(getattr(Agent, name, None) for name in (BEST_VALUE, BEST_ACTION))
    if not _fails_with_features(student, method, in_use):
        return result
    mistake = "fails-when-inherited" if _asks_for_each_action(Agent, method) else "table-read-directly"
    return noted(result, mistake, f"In an ApproximateQAgent, {method} gave a wrong answer.")


def _asks_for_each_action(Agent: Any, method: str) -> bool:
    """Whether it calls getQValue for each action itself, and not only through the best value."""
    agent, asked = weighted(Agent, {"x": 1.0}, {"x": 2.0}), set()
    theirs = agent.getQValue

    def watched(state: Any, action: Any) -> Any:
        asked.add(action)
        return theirs(state, action)

    agent.getQValue = watched
    if method != BEST_VALUE:
        agent.computeValueFromQValues = agent.getValue = lambda state: 3.0
    with suppress(Exception):
        getattr(agent, method)("here")
    return len(asked) == len(agent.getLegalActions("here"))


@lru_cache(8)
def _fails_with_features(student: Any, method: str, in_use: Any) -> bool:
    """Although it is right on a table of the same Q-values. `in_use` tells the cache of lent methods."""
    row = {"act": 2.0, "other1": 3.0, "other-1": 1.0}

    def is_right(agent: Any, method: str) -> bool:
        best = 3.0 if method == BEST_VALUE else "other1"
        with suppress(Exception):
            return all(getattr(agent, method)("here") == best for _ in range(TRIES))
        return False

    try:
        agent = weighted(student.ApproximateQAgent, {"x": 1.0}, {"x": 2.0})
        is_written = all(agent.getQValue("here", a) == q for a, q in row.items())
        if not is_written or method in vars(type(agent)) or is_right(agent, method):
            return False
        if method == "getAction" and not is_right(agent, BEST_ACTION):  # That one pays.
            return False
        return is_right(holding(student.QLearningAgent, {"here": row}), method)
    except Exception:
        return False


def MarkovDecisionProcess(P: Any) -> Any:
    return sys.modules["mdp"].MarkovDecisionProcess(P)


def checked(result: Any, mdp: Any) -> Any:
    if mdp.wrong_lookup is None:
        return result
    message = f"It called getReward{mdp.wrong_lookup!r}, which is not a state, its action and a successor."
    return noted(result, "wrong-reward-arguments", message)


def with_next_actions(result: Any) -> Any:
    Extractor = sys.modules["featureExtractors"].TableExtractor
    asked, legal = Extractor.asked_of_next, Extractor.table["next"]
    if not asked or not legal or not asked.isdisjoint(legal):
        return result
    message = f"In 'next' it tried {sorted(asked, key=repr)}, but the legal actions there are {list(legal)}."
    return noted(
        result, "max-over-same-action" if asked == {"act"} else "actions-of-the-wrong-state", message
    )


class _NoActions(list[Any]):
    """Gridworld has an empty tuple here and Pac-Man an empty list, and code may test for either."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, list | tuple) and len(other) == 0

    def __ne__(self, other: object) -> bool:
        return not self == other


def _legal(table: Any) -> Any:
    return lambda state: list(table.get(state, ())) or _NoActions()


def taught(Agent: Any, Q: Any, alpha: float, gamma: float, epsilon: float = 0.0, ended: Any = None) -> Any:
    """An agent that has learned Q: from 0, one last step that pays q / alpha leaves q. A 0 stays unseen."""
    live = {s: row for s, row in Q.items() if s != ended}
    agent = Agent(actionFn=_legal(live), epsilon=epsilon, alpha=alpha, gamma=gamma)
    for s, row in live.items():
        for a, q in row.items():
            if q:
                agent.update(s, a, END, q / alpha)
    return agent


def holding(Agent: Any, Q: Any, epsilon: float = 0.0) -> Any:
    """Taught, if its `update` works. If not, its `getQValue` is ours, so that only `update` pays."""
    with suppress(Exception):
        tried = Q | {
            "aside": {"act": 1.0, "other": 2.0}
        }  # Q itself may be all zeros, which would try nothing.
        agent = taught(Agent, tried, 1.0, 0.5, epsilon)
        if all(agent.getQValue(s, a) == q for s in tried for a, q in tried[s].items() if q):
            return agent
    agent = Agent(actionFn=_legal(Q), epsilon=epsilon, alpha=1.0, gamma=0.5)
    agent.getQValue = lambda state, action: Q.get(state, {}).get(action, 0.0)
    return agent


def shares(choose: Any, actions: Any) -> Any:
    """None is counted like an action, so that it shows how often no action came back."""
    found = frequencies(choose, [*actions, None])
    return (
        {a: share for a, share in found.items() if share or a is not None}
        if isinstance(found, dict)
        else found
    )


def fault_at_terminals(agent: Any) -> tuple[str, str] | None:
    """The mistake, and what showed it."""
    for state in (END, "finish"):
        for _ in range(200):
            try:
                action, has_raised = agent.getAction(state), False
            except NotImplementedError:
                return None
            except Exception as error:
                action, has_raised = error, True
            if action is not None:
                did = "raised" if has_raised else "returned"
                message = f"{state!r} has no legal actions, and agent.getAction({state!r}) {did} {action!r}."
                if state != END:
                    return "terminal-known-by-name", message
                if not has_raised:
                    return "wrong-at-terminals", message
                return "explore-with-no-actions" if _can_exploit(agent) else "no-actions-crash", message
    return None


def _can_exploit(agent: Any) -> bool:
    """Whether it copes with a terminal state when it does not explore."""
    epsilon, agent.epsilon = agent.epsilon, 0.0
    try:
        agent.getAction(END)
    except Exception:
        return False
    finally:
        agent.epsilon = epsilon
    return True


def weighted(
    Agent: Any,
    w: Any,
    features: Any,
    after: Any = (),
    alpha: float = 1.0,
    gamma: float = 0.5,
    epsilon: float = 0.0,
) -> Any:
    # One of the other two actions is worth more, so that the state's value is not taken for the action's.
    others = {f"other{step}": {name: x + step for name, x in features.items()} for step in (1, -1)}
    table = {"here": {"act": features, **others}, "next": {f"act{i}": f for i, f in enumerate(after)}}
    Extractor = sys.modules["featureExtractors"].TableExtractor
    Extractor.table, Extractor.asked_of_next = table, set()
    Extractor.best_next = max(after, key=lambda f: sum(w.get(name, 0) * f[name] for name in f), default={})
    options = {"epsilon": epsilon, "alpha": alpha, "gamma": gamma}
    agent = Agent(extractor="TableExtractor", actionFn=_legal(table), **options)
    try:
        weights_of(agent).update({name: weight for name, weight in w.items() if weight})
    except AttributeError:
        agent.getQValue("here", "act")  # If it is not written yet, this says so.
        raise
    return agent


def weights_of(agent: Any) -> Any:
    """The older starter has no `getWeights`. There they are the table that its `getQValue` reads."""
    if hasattr(agent, "getWeights"):
        return agent.getWeights()
    tables = [name for name, value in vars(agent).items() if isinstance(value, dict)]
    own_methods = [method for method in vars(type(agent)).values() if hasattr(method, "__code__")]
    named = {name for method in own_methods for name in _names(method.__code__)}
    return getattr(agent, next((name for name in reversed(tables) if name in named), "weights"))


def _names(code: Any) -> list[str]:
    inner = [constant for constant in code.co_consts if hasattr(constant, "co_names")]
    return [*code.co_names, *(name for each in inner for name in _names(each))]


def _methods(student: Any, owner: str, names: str, lent: Any) -> list[tuple[Any, str, Any]]:
    Agent = getattr(student, owner, None)
    return [(Agent, name, lent) for name in names.split() if hasattr(Agent, name)]


def _reads_other_tables(agent: Any, methods: list[Any]) -> bool:
    """Such methods have an arrangement with the constructor, of which ours would know nothing."""
    mentioned = {name for method in methods for name in _names(method.__code__)}
    return any(isinstance(vars(agent).get(name), dict) for name in mentioned - {"values"})


def _from_values(names: str, read: Any) -> Any:
    def replacements(student: Any, case: Any, ask: Any) -> Any:
        theirs = _planners(student, names)

        def lent(agent: Any, state: Any, *rest: Any) -> Any:
            if _reads_other_tables(agent, theirs):
                return theirs[0](agent, state, *rest)
            return read(ask([float(agent.values.get(s, 0)) for s in case["P"]]), state, *rest)

        return _methods(student, "ValueIterationAgent", names, lent)

    return replacements


def _planners(student: Any, names: str) -> list[Any]:
    return [getattr(Agent, name) for Agent, name, _ in _methods(student, "ValueIterationAgent", names, None)]


def _sweeps(student: Any, case: Any, ask: Any) -> Any:
    theirs, readers = _planners(student, "__init__"), _planners(student, f"{Q_METHODS} {ACTION_METHODS}")

    def lent(agent: Any, mdp: Any, discount: float, k: int) -> None:
        with suppress(Exception):  # The sweeps may fail even when there are none to do.
            theirs[0](agent, mdp, discount, 0)
        if _reads_other_tables(agent, readers) or not isinstance(getattr(agent, "values", None), dict):
            theirs[0](agent, mdp, discount, k)
        else:
            agent.values.update(ask(k))

    return _methods(student, "ValueIterationAgent", "__init__", lent)


def _from_q_values(names: str, read: Any) -> Any:
    def replacements(student: Any, case: Any, ask: Any) -> Any:
        def lent(agent: Any, state: Any) -> Any:
            actions = agent.getLegalActions(state)
            return read(ask([float(agent.getQValue(state, a)) for a in actions]), actions)

        return _methods(student, "QLearningAgent", names, lent)

    return replacements


def _linear_q(student: Any, case: Any, ask: Any) -> Any:
    def lent(agent: Any, state: Any, action: Any) -> Any:
        features = sys.modules["featureExtractors"].TableExtractor().getFeatures(state, action)
        return ask([float(weights_of(agent).get(name, 0)) for name in features], list(features.values()))

    return _methods(student, "ApproximateQAgent", "getQValue", lent)


STAND_INS = {
    "ValueIterationAgent.computeQValueFromValues": _from_values(
        Q_METHODS, lambda Q, s, a: Q[s][a] if Q[s] else 0.0
    ),
    "ValueIterationAgent.computeActionFromValues": _from_values(ACTION_METHODS, dict.get),
    "ValueIterationAgent.getValue": _sweeps,
    "QLearningAgent.computeValueFromQValues": _from_q_values(
        "computeValueFromQValues getValue", lambda best, actions: best
    ),
    "QLearningAgent.computeActionFromQValues": _from_q_values(
        "computeActionFromQValues getPolicy", lambda place, actions: actions[place] if actions else None
    ),
    "ApproximateQAgent.getQValue": _linear_q,
}
