"""The DP, MC and TD notebooks of Denny Britz's reinforcement-learning exercises.

The course's solutions bootstrap on an episode's last step, so a terminal state is never also played.
"""

from pathlib import Path

from autograder.authoring.code import Algorithm, Call, Course, Function
from autograder.library import coding, textbook
from autograder.library.coding import agents
from autograder.library.pieces import blackjack, notebooks, planning, through

HERE = Path(__file__).parent
FILES = {
    "Policy Evaluation.ipynb": ["policy_eval"],
    "Policy Iteration.ipynb": ["policy_improvement"],
    "Value Iteration.ipynb": ["value_iteration"],
    "MC Prediction.ipynb": ["mc_prediction"],
    "MC Control with Epsilon-Greedy Policies.ipynb": [
        "make_epsilon_greedy_policy",
        "mc_control_epsilon_greedy",
    ],
    "Off-Policy MC Control with Weighted Importance Sampling.ipynb": ["mc_control_importance_sampling"],
    "SARSA.ipynb": ["sarsa"],
    "Q-Learning.ipynb": ["q_learning"],
}
# Some statistics divide by the discount, and some code finds the greedy action as the likeliest one.
RATES = "discount_factor=gamma or 1e-12, epsilon=min(epsilon, 1 - 1e-9)"


def planner(name: str, algorithm: Algorithm, arguments: str) -> Function:
    return notebooks.planner(name, algorithm, f"{name}({arguments})", ["policy_eval"])


def learner(name: str, algorithm: Algorithm, arguments: str, states: str = "int") -> Function:
    algorithm = algorithm._replace(returns="a pair whose first item is Q")
    return notebooks.learner(name, algorithm, arguments, f"states={states}")


COURSE = Course(
    "dennybritz",
    "Reinforcement learning exercises",
    FILES,
    [
        planner(
            "policy_eval",
            textbook.ALGORITHMS["stochastic_policy_evaluation"],
            "policy, env, discount_factor=gamma, theta=tol",
        ),
        # Despite its name this is the whole of policy iteration.
        planner(
            "policy_improvement",
            planning.with_own_tolerance(planning.POLICY_ITERATION),
            "env, discount_factor=gamma",
        ),
        planner("value_iteration", agents.VALUES_AND_POLICY, "env, theta=tol, discount_factor=gamma"),
        Function(
            "mc_prediction",
            blackjack.STATE_VALUES,
            [
                Call(
                    "mc_prediction(policy, env, len(episodes), discount_factor=gamma)",
                    {
                        "policy": "playing(episodes, like=getattr(student, 'sample_policy', None))",
                        "env": "environment(**dealing(episodes), like=student.mc_prediction)",
                    },
                    "with_defaults(item(result, 0), episodes)",
                    shared=["env"],
                )
            ],
            setting=blackjack.SETTING,
        ),
        Function(
            "make_epsilon_greedy_policy",
            coding.ALGORITHMS["epsilon_greedy_probs"],
            [
                Call(
                    "Q = {'here': 0 * row}\n"
                    "policy = make_epsilon_greedy_policy(Q, epsilon, len(row))\n"
                    "Q['here'] += row  # The policy must follow later changes to Q.\n"
                    "policy('here')",
                    {"row": "array(q)"},
                    "steady(policy, row)",
                )
            ],
            setting=notebooks.ARRAYS,
        ),
        learner("mc_control_epsilon_greedy", blackjack.CONTROL, RATES, "hands"),
        learner(
            "mc_control_importance_sampling",
            blackjack.OFF_POLICY_CONTROL,
            "behavior_policy=lambda state: as_array([0.5, 0.5]), discount_factor=gamma",
            "hands",
        ),
        learner("sarsa", notebooks.on_a_grid_walk("sarsa"), f"alpha=alpha, {RATES}"),
        learner("q_learning", notebooks.on_a_grid_walk("q_learning"), f"alpha=alpha, {RATES}"),
    ],
    styles=through(
        HERE / "styles" / "notebooks.py",
        FILES,
        ("beginner_loops", "numpy_generator"),
        ("numpy_linear_solve", "beginner_lists"),
    ),
    stand_ins={
        **dict.fromkeys((*notebooks.GYM, "lib", "pandas")),
        "lib.plotting": HERE / "plotting.py",
        **notebooks.SCIPY,
    },
    support=HERE / "support.py",
    shapes=[notebooks.DEALING],
)
