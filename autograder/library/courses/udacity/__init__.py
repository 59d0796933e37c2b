"""The dynamic programming, Monte Carlo and temporal-difference notebooks of Udacity's deep RL course.

No function is passed an epsilon, so any schedule is right. The course's own helpers read a global `env`.
"""

from pathlib import Path

from autograder.authoring.code import Algorithm, Call, Course, Function
from autograder.library import coding, textbook
from autograder.library.coding import agents
from autograder.library.courses.udacity.lending import evaluated
from autograder.library.pieces import blackjack, notebooks, planning, through

HERE = Path(__file__).parent
FILES = {
    "Dynamic_Programming.ipynb": [
        *("policy_evaluation", "q_from_v", "policy_improvement", "policy_iteration", "value_iteration"),
        *("truncated_policy_evaluation", "truncated_policy_iteration"),
    ],
    "Monte_Carlo.ipynb": ["mc_prediction_q", "mc_control", "mc_control_alpha"],
    "Temporal_Difference.ipynb": ["sarsa", "q_learning", "expected_sarsa"],
}
DEALER = "generate_episode_from_limit_stochastic"  # Some code calls it by this name, not by the argument's.
# Arguments that learners add.
ADDED = {"epsilon": "0.3", "generate_episode": "getattr(student, 'generate_episode', None)"}
# CliffWalking has 48 squares, and some code knows the goal by its number.
CLIFF = "states=lambda s: 47 if s == env[2] else s, nS=48, observation_space=SimpleNamespace(n=48)"


def planner(name: str, algorithm: Algorithm, arguments: str, code: str = "{}", **given: str) -> Function:
    code = code.format(f"{name}(env, {arguments})")
    return notebooks.planner(name, algorithm, code, FILES["Dynamic_Programming.ipynb"], **given)


def learner(name: str, algorithm: Algorithm, looks: str, place: int = 0) -> Function:
    looks += ", must_draw=student"
    return notebooks.learner(name, algorithm, "alpha=alpha, gamma=gamma", looks, place, ADDED)


COURSE = Course(
    "udacity",
    "Dynamic programming, Monte Carlo and temporal-difference methods",
    FILES,
    [
        planner(
            "policy_evaluation",
            textbook.ALGORITHMS["stochastic_policy_evaluation"],
            "policy, gamma=gamma, theta=tol",
        )._replace(lends=evaluated),
        planner("q_from_v", planning.Q_VALUES, "V, s, gamma=gamma", "[{} for s in range(env.nS)]"),
        planner("policy_improvement", coding.ALGORITHMS["greedy_policy"], "V, gamma=gamma"),
        planner("policy_iteration", planning.POLICY_ITERATION, "gamma=gamma, theta=tol"),
        planner("truncated_policy_evaluation", planning.EXPECTED_SWEEPS, "policy, V, max_it=k, gamma=gamma"),
        planner(
            "truncated_policy_iteration",
            agents.VALUES_AND_POLICY,
            "max_it=2, gamma=gamma, theta=theta",
            # Its stopping rule leaves an error of up to 2 theta / (1 - gamma)², which this keeps within ours.
            theta="tol * (1 - gamma) / 2",
        ),
        planner("value_iteration", agents.VALUES_AND_POLICY, "gamma=gamma, theta=tol"),
        Function(
            "mc_prediction_q",
            blackjack.ACTION_VALUES,
            [
                Call(
                    f"mc_prediction_q(env, len(episodes), generate_episode={DEALER}, gamma=gamma)",
                    {
                        DEALER: "dealer(episodes)",
                        "env": "SimpleNamespace(action_space=SimpleNamespace(n=2), nA=2)",
                    },
                    "visited(item(result, 0), episodes)",
                    shared=["env", DEALER],
                )
            ],
            setting=blackjack.SETTING,
        ),
        learner(
            "mc_control",
            blackjack.CONSTANT_ALPHA_CONTROL._replace(returns="the pair (policy, Q)"),
            "states=hands",
            place=1,
        )._replace(older_names={"mc_control": "mc_control_alpha"}),
        *(
            learner(name, notebooks.on_a_grid_walk(name, epsilon="unknown"), CLIFF)
            for name in FILES["Temporal_Difference.ipynb"]
        ),
    ],
    styles=through(
        HERE / "styles" / "notebooks.py",
        FILES,
        ("beginner_loops", "numpy_generator"),
        ("in_place_reversed", "beginner_lists"),
    ),
    stand_ins=dict.fromkeys((*notebooks.GYM, "check_test", "plot_utils", "frozenlake")) | notebooks.SCIPY,
    support=HERE / "support.py",
    shapes=[notebooks.DEALING],
)
