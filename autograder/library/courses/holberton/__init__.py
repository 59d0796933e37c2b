"""The Q-learning and temporal-difference projects of Holberton, Atlas and ALU: one function to a file."""

from pathlib import Path
from typing import Any

from autograder.authoring.code import Call, Course, Function
from autograder.authoring.loops import Loop, loop_algorithm
from autograder.library.pieces.lake import CHOICE, FIRST_TABLE, lake_plans
from autograder.library.textbook import through
from reference import lake

HERE = Path(__file__).parent
FILES = {
    "1-q_init.py": ["q_init"],
    "2-epsilon_greedy.py": ["epsilon_greedy"],
    "3-q_learning.py": ["train"],
    "0-monte_carlo.py": ["monte_carlo"],
    "1-td_lambtha.py": ["td_lambtha"],
    "2-sarsa_lambtha.py": ["sarsa_lambtha"],
}
# The course's own drivers put values in the terminal entries, and its expected output bootstraps from them.
FROM_TERMINALS = "bootstraps-past-terminal"
RUN = "episodes=episodes, max_steps=max_steps, alpha=alpha, gamma=gamma"
DECAY = "epsilon=epsilon, min_epsilon=min_epsilon, epsilon_decay=epsilon_decay"
GIVEN = {"Q": "array(Q, 's a')", "V": "array(V)", "policy": "lookup(policy)"}


def on_the_lake(
    name: str, arguments: str, doc: str, definition: Any, tables: str, *readings: str
) -> Function:
    loop = Loop(definition, lake_plans, tables.split(), readings, starting_table=True, max_steps=True)
    algorithm = loop_algorithm(loop._replace(further=["desc"]), doc)
    given = {variable: text for variable, text in GIVEN.items() if variable in algorithm.parameters}
    given["env"] = f"environment(env, like=student.{name}, seeds_matter=True, **lake_map(desc))"
    return Function(name, algorithm, [Call(f"{name}(env, {arguments})", given, "recorded(env, result)")])


CHOOSES = """\
Q = numpy.array([[9, 0, 0, 0], list(q.values()), [0, 0, 0, 9]])
actions = [epsilon_greedy(Q, 1, epsilon) for _ in range(steps)]"""

COURSE = Course(
    "holberton",
    "Q-learning and temporal difference",
    FILES,
    [
        Function(
            "q_init",
            FIRST_TABLE,
            [Call("q_init(env)", {"env": "blank(states, actions, **lake_map(open_ice(states)))"})],
            1,
        ),
        Function(
            "epsilon_greedy",
            CHOICE,
            [Call(CHOOSES, {"numpy": "import_module('numpy')"}, "played(pull, actions)")],
            4,
        ),
        on_the_lake(
            "train",
            f"Q, {RUN}, {DECAY}",
            "(Q, each episode's total reward) after Q-learning, with a reward of -1 for a fall into a hole.",
            lake.lake_q_learning,
            "Q total_rewards",
            FROM_TERMINALS,
            "totals-as-paid",
        ),
        on_the_lake(
            "monte_carlo",
            f"V, policy, {RUN}",
            "V after constant-alpha Monte Carlo prediction, by first visit or every visit.",
            lake.lake_monte_carlo,
            "V",
            "every-visit",
        ),
        on_the_lake(
            "td_lambtha",
            f"V, policy, lam, {RUN}",
            "V after TD(lambda), with accumulating or replacing traces.",
            lake.lake_td_lambda,
            "V",
            FROM_TERMINALS,
            "replacing-traces",
        ),
        on_the_lake(
            "sarsa_lambtha",
            f"Q, lam, {RUN}, {DECAY}",
            "Q after SARSA(lambda), with accumulating or replacing traces.",
            lake.lake_sarsa_lambda,
            "Q",
            FROM_TERMINALS,
            "replacing-traces",
        ),
    ],
    styles=through(HERE / "styles" / "arrays.py", FILES, "beginner_lists", "agent_classes"),
    stand_ins=dict.fromkeys(
        ("gym", "gymnasium", "gym.envs.toy_text.frozen_lake", "gymnasium.envs.toy_text.frozen_lake")
    ),
    support=HERE / "support.py",
)
