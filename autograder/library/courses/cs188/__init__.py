"""valueIterationAgents.py and qlearningAgents.py, of project 3 in Berkeley's CS188.

Students name their tables freely, so the calls use the agents' public methods.
"""

from pathlib import Path
from typing import Any

from autograder.authoring.code import (
    DRAWS,
    ORDINARY,
    Algorithm,
    Answer,
    Call,
    Course,
    Function,
    Naming,
    Setting,
    Theme,
    friendly,
    on_a_grid,
    worded,
)
from autograder.library.coding import ALGORITHMS, NOTING, agents, through
from autograder.library.coding.lending import best_place
from autograder.library.courses.cs188 import lending
from autograder.library.courses.cs188.mistakes import (
    ACTIONS_OF_THE_WRONG_STATE,
    EPSILON,
    EPSILON_AS_DISCOUNT,
    ERROR_FROM_BEST_ACTION,
    FAILS_WHEN_INHERITED,
    NEW_FEATURES_IGNORED,
    POLICY_OF_THE_LAST_SWEEP,
    Q_VALUES_OF_THE_LAST_SWEEP,
    REWARD_OUTSIDE_THE_MAXIMUM,
    TABLE_READ_DIRECTLY,
)

HERE = Path(__file__).parent
FILES = {
    "valueIterationAgents.py": ["ValueIterationAgent"],
    "qlearningAgents.py": ["QLearningAgent", "ApproximateQAgent"],
}
END = "TERMINAL_STATE"


def ending(naming: Naming) -> Naming:
    """Actions are words and the one terminal has its usual name, as in every world of the course."""
    return lambda name: END if name.kind == "terminal" else naming(name)


def teachable(theme: Theme) -> Theme | None:
    """With alpha 0 an agent could not be taught a table to start from."""
    return None if theme.rate == 0 and theme.needs == "step_size" else theme


SETTING = Setting(
    modest=True,
    rewards="successor",
    zero_terminals=True,
    names=[ending(naming) for naming in (friendly, on_a_grid, worded)],
    adapt=teachable,
)
# An agent that learns is told of a terminal only by its having no actions, and Pac-Man's have no such name.
ANY_NAME = SETTING._replace(names=[ending(friendly), ending(on_a_grid), worded])
FEW = SETTING._replace(adapt=lambda theme: theme._replace(draws=3 if theme.title == ORDINARY.title else 1))
# Before 2013 the handouts had only the shorter names.
OLDER_NAMES = {
    "computeQValueFromValues": "getQValue",
    "computeActionFromValues": "getPolicy",
    "computeValueFromQValues": "getValue",
    "computeActionFromQValues": "getPolicy",
}
Q_VALUES, VALUE = "ValueIterationAgent.computeQValueFromValues", "ValueIterationAgent.getValue"
BEST_VALUE = "QLearningAgent.computeValueFromQValues"
BEST = "QLearningAgent.computeActionFromQValues"
INHERITED = TABLE_READ_DIRECTLY, FAILS_WHEN_INHERITED
UPDATING = ERROR_FROM_BEST_ACTION, EPSILON_AS_DISCOUNT
SWEPT = "agent = ValueIterationAgent(mdp, gamma, k)\n"
HOLDING = "agent = holding(QLearningAgent, Q)  # Its getQValue(s, a) gives Q[s][a].\n"
WEIGHTED = "# The agent has weights w, where a 0 is one never set, and its extractor gives these features.\n"


def none_at_terminals(algorithm: Algorithm) -> Algorithm:
    """The handout says what the action at a terminal state is, so here it is judged."""

    def solve(table: Any, *rest: Any) -> Answer:
        assert algorithm.solve is not None
        terminals = {("policy", s): None for s in table if not table[s]}
        return algorithm.solve(table, *rest)._replace(terminal=terminals)

    return algorithm._replace(solve=solve)


def graded(
    name: str, algorithm: Algorithm, points: int, code: str, read: str = "result", over: str = "", **more: Any
) -> Function:
    """`over` is the table for each of whose states the method is called."""
    each = f", lambda s: agent.{name.partition('.')[2]}(s), {over}" if over else ""
    rescue = f"again() if as_python_2(error, student) else but_for_terminals(error{each})"
    given = {"mdp": "MarkovDecisionProcess(P)"} if "model" in algorithm.roles else {}
    one = {"policy": "one action", "values": "one number", "q_table": "one number"}.get(algorithm.shape, "")
    algorithm = algorithm._replace(returns=algorithm.returns or one)
    return Function(
        name,
        algorithm,
        [Call(code, given, "checked(result, mdp)" if given else read, rescue=rescue)],
        points,
        SETTING,
        (),
        OLDER_NAMES,
    )._replace(**more)


COURSE = Course(
    "cs188",
    "Reinforcement learning agents",
    FILES,
    [
        graded(
            Q_VALUES,
            agents.Q_VALUES_AFTER._replace(mistakes=[Q_VALUES_OF_THE_LAST_SWEEP]),
            2,
            "agent = ValueIterationAgent(mdp, gamma, k - 1)\n"
            "{s: {a: agent.computeQValueFromValues(s, a) for a in P[s]} for s in P}",
            rests_on=(VALUE,),
            lends=lending.q_values,
        ),
        graded(
            VALUE,
            agents.VALUES_AFTER._replace(mistakes=[REWARD_OUTSIDE_THE_MAXIMUM]),
            4,
            SWEPT + "{s: agent.getValue(s) for s in P}",
            rests_on=(Q_VALUES,),
            lends=lending.values,
        ),
        graded(
            "ValueIterationAgent.computeActionFromValues",
            none_at_terminals(agents.ACTIONS_AFTER._replace(mistakes=[POLICY_OF_THE_LAST_SWEEP])),
            2,
            SWEPT + "{s: agent.computeActionFromValues(s) for s in P}",
            over="P",
            rests_on=(Q_VALUES, VALUE),
            lends=lending.actions,
        ),
        graded(
            "QLearningAgent.update",
            agents.TAUGHT_UPDATE._replace(mistakes=UPDATING),
            4,
            "# Each non-zero q in Q is taught first, by agent.update(s, a, 'TERMINAL_STATE', q / alpha).\n"
            f"agent = taught(QLearningAgent, Q, alpha, gamma, {EPSILON}, ended=s2 if done else None)\n"
            "agent.update(s, a, s2, r)\n"
            "agent.getQValue(s, a)",
            rests_on=(BEST_VALUE,),
        ),
        graded(
            BEST_VALUE,
            agents.BEST_VALUES._replace(mistakes=INHERITED),
            1,
            HOLDING + "{s: agent.computeValueFromQValues(s) for s in Q}",
            read="inherited(zero_at_terminals(result, Q), student, 'computeValueFromQValues')",
            over="Q",
            setting=ANY_NAME,
            lends=lending.best_value,
        ),
        graded(
            BEST,
            none_at_terminals(agents.GREEDY_ACTIONS._replace(mistakes=INHERITED)),
            1,
            HOLDING + "{s: agent.computeActionFromQValues(s) for s in Q}",
            read="inherited(result, student, 'computeActionFromQValues')",
            over="Q",
            rests_on=(BEST_VALUE,),
            setting=ANY_NAME,
            lends=best_place,
        ),
        graded(
            "QLearningAgent.getAction",
            agents.ACTING._replace(mistakes=INHERITED),
            2,
            "agent = holding(QLearningAgent, {'here': q}, epsilon)\n"
            "at_terminals = fault_at_terminals(agent)  # getAction must give None where there is no action.\n"
            f"shares(lambda: agent.getAction('here'), q)  # Of {DRAWS:,} calls.",
            read="noted(result, *at_terminals) if at_terminals else inherited(result, student, 'getAction')",
            rests_on=(BEST,),
            setting=FEW,
        ),
        graded(
            "ApproximateQAgent.getQValue",
            ALGORITHMS["linear_q"],
            1,
            WEIGHTED + "weighted(ApproximateQAgent, w, features).getQValue('here', 'act')",
            lends=lending.linear_q,
        ),
        graded(
            "ApproximateQAgent.update",
            agents.LINEAR_UPDATE._replace(
                mistakes=[*UPDATING, NEW_FEATURES_IGNORED, ACTIONS_OF_THE_WRONG_STATE]
            ),
            3,
            f"{WEIGHTED}"
            f"agent = weighted(ApproximateQAgent, w, features, next_features, alpha, gamma, {EPSILON})\n"
            "agent.update('here', 'act', 'TERMINAL_STATE' if done else 'next', r)\n"
            "dict(weights_of(agent))",
            read="with_next_actions({name: 0.0 for name in w if not w[name]} | result)",
            rests_on=("ApproximateQAgent.getQValue", BEST_VALUE),
        ),
    ],
    styles=[
        *through(HERE / "styles" / "counters.py", FILES, "beginner_loops"),
        *through(HERE / "styles" / "older_names.py", FILES, "defaultdict_random"),
    ],
    stand_ins={
        "util": HERE / "stand_ins" / "util.py",
        **dict.fromkeys(("mdp", "featureExtractors"), HERE / "stand_ins" / "tables.py"),
        **dict.fromkeys(("learningAgents", "game"), HERE / "stand_ins" / "agents.py"),
        **dict.fromkeys(("gridworld", "backend", "model", "nn")),
    },
    support=HERE / "stand_ins" / "support.py",
    shapes=[NOTING, "autograder.code.calling.python_2"],
)
