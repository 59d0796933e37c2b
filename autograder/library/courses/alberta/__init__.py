"""The tabular notebooks of the University of Alberta's Reinforcement Learning Specialization.

Their names vary, and most are assignment.ipynb, so each is found by what it defines.
"""

from pathlib import Path
from typing import Any

from autograder.authoring.code import Algorithm, Call, Course, Function, Setting
from autograder.authoring.loops import adapted
from autograder.library import coding, textbook
from autograder.library.pieces import planning, through

HERE = Path(__file__).parent
FILES = {
    "bandits.ipynb": ["EpsilonGreedyAgent"],
    "dynamic_programming.ipynb": ["bellman_update", "q_greedify_policy", "bellman_optimality_update"],
    # The third course has a TDAgent too, in notebooks with no cliff.
    "td_prediction.ipynb": ["TDAgent", "CliffWalkEnvironment"],
    "q_learning.ipynb": ["QLearningAgent", "ExpectedSarsaAgent"],
    "dyna_q.ipynb": ["DynaQAgent"],
}
PARKING = Setting(arrays=True, modest=True, rewards="successor")
SETTINGS = "step_size=alpha, discount=gamma, epsilon=epsilon"
DEMO_MODULES = (
    *("tools", "grader", "rl_glue", "rlglue", "manager", "scipy", "environment", "Environment"),
    *("cliffworld_env", "maze_env", "ten_arm_env", "test_env"),
)


def in_place(name: str, algorithm: Algorithm, arguments: str, changed: str, pi: str = "") -> Function:
    """Each state has a call of its own, on fresh values."""
    code = (
        f"results = []\nfor s in env.S:\n    V = values.copy()\n    {name}(env, {arguments})\n"
        f"    results.append({changed}[s])\nresults"
    )
    given = {"env": "ParkingWorld(merged(gym_table(P)))", "values": "array(V)"}
    given |= {"pi": f"array(action_chances({pi}, P), 's a')"} if pi else {}
    algorithm = algorithm._replace(returns=f"nothing, and change {changed}[s]")
    return Function(name, algorithm, [Call(code, given, shared=["env"])], setting=PARKING)


def agent(name: str, loop: str, table: str, settings: str = SETTINGS, **changes: Any) -> Function:
    """The starter's agent_init reads its seed from a global called agent_info."""
    call = Call(
        f"agent = {name}()\nagent.agent_init(agent_info)\n"
        f"run(agent, env, episodes)  # As RL-Glue does.\nagent.{table}",
        {"env": "environment(env)", "agent_info": f"info(env, {settings})"},
        f"breaking_ties(recorded(env, result), {name}, agent_info)",
        shared=["agent_info"],
    )
    return Function(name, adapted(textbook.ALGORITHMS[loop], **changes), [call])


COURSE = Course(
    "alberta",
    "Fundamentals and sample-based learning methods",
    FILES,
    [
        Function(
            "EpsilonGreedyAgent",
            adapted(textbook.ALGORITHMS["bandit"], readings=["chooses-early"]),
            [
                Call(
                    "agent = EpsilonGreedyAgent()\n"
                    "agent.agent_init({'num_actions': env.nA, 'epsilon': epsilon})\n"
                    "arm = agent.agent_start(0)\n"
                    "for _ in range(steps):\n    arm = agent.agent_step(env(arm), 0)\n"
                    "agent.q_values",
                    {"env": "environment(pull)"},
                    "breaking_ties(recorded(env, result), EpsilonGreedyAgent, {'num_actions': env.nA})",
                )
            ],
        ),
        in_place("bellman_update", planning.EXPECTED_BACKUPS, "V, pi, s, gamma", "V", pi="pi"),
        in_place("q_greedify_policy", coding.ALGORITHMS["greedy_policy"], "V, pi, s, gamma", "pi", pi="{}"),
        in_place("bellman_optimality_update", planning.BACKUPS, "V, s, gamma", "V"),
        Function(
            "TDAgent",
            coding.ALGORITHMS["td0"],
            [
                Call(
                    "agent = TDAgent()\nagent.agent_init(agent_info)\nagent.values = V\n"
                    "tell(agent, episodes)  # By agent_start, agent_step and agent_end.\nagent.values",
                    {"V": "array(V)", "agent_info": "prediction_info(V, step_size=alpha, discount=gamma)"},
                    shared=["agent_info"],
                )
            ],
            setting=Setting(arrays=True, zero_terminals=True),
        ),
        agent("QLearningAgent", "q_learning", "q", readings=["chooses-early"]),
        agent("ExpectedSarsaAgent", "expected_sarsa", "q"),
        agent("DynaQAgent", "dyna_q", "q_values", f"{SETTINGS}, planning_steps=planning_steps"),
    ],
    styles=through(
        HERE / "styles" / "notebooks.py",
        FILES,
        ("beginner_loops", "numpy_generator"),
        ("in_place_reversed", "beginner_lists"),
    ),
    stand_ins={
        **dict.fromkeys(DEMO_MODULES),
        **dict.fromkeys(("agent", "Agent", "main_agent"), HERE / "agents.py"),
    },
    support=HERE / "support.py",
    shapes=["autograder.code.replay.stepping"],
)
