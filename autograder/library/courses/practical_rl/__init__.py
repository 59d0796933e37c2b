"""Weeks 2 and 3 of the Practical_RL course of the Yandex School of Data Analysis, and its Coursera edition.

By the edition, an agent is made from a function that gives the legal actions, or from an environment.
"""

from pathlib import Path

from autograder.authoring.code import Algorithm, Call, Course, Function, Setting, friendly, on_a_grid, worded
from autograder.authoring.loops import adapted
from autograder.library import coding, textbook
from autograder.library.coding import agents
from autograder.library.coding.lending import best_place
from autograder.library.pieces import acting, notebooks, planning, through

HERE = Path(__file__).parent
FILES = {
    "seminar_vi.ipynb": [
        *("get_action_value", "get_new_state_value", "get_optimal_action", "value_iteration"),
        *("compute_vpi", "compute_new_policy", "policy_iteration"),
    ],
    "homework.ipynb": ["QLearningAgent", "EVSarsaAgent", "play_and_train"],
}
WORLDS = Setting(rewards="successor", names=[friendly, on_a_grid, worded])
TABLES = Setting(arrays=True, zero_terminals=True)
BEST = "QLearningAgent.get_best_action"
# The course asks for a linear solve. Right ones divide by gamma, or let a terminal lead to itself.
LINEAR = WORLDS._replace(accepts=lambda case: 0 < case["discount"] < 1)
GREEDY = coding.ALGORITHMS["greedy_policy"]
# Two worse actions that tie are no reason to choose at random.
TIED_BELOW = {s: {"left": 1.0, "right": 1.0, "stay": 2.0 + s} for s in range(6)}
BEST_ACTIONS = agents.GREEDY_ACTIONS._replace(examples=[*agents.GREEDY_ACTIONS.examples, (TIED_BELOW,)])
IN_EACH_STATE = "{{s: {} for s in P}}"
# The course's own test has no terminal state, so a policy may hold None there, an empty string or nothing.
POLICIES = (
    "{s: policy.get(s) for s in P}",
    "{s: policy[s] if P[s] else '' for s in P}",
    "but_terminals(policy, P)",
)
NO_ACTIONS = "no-actions-crash", "In a state with no legal actions"


def planner(name: str, algorithm: Algorithm, arguments: str, code: str = "{}") -> Function:
    read = {"pair": "leading(result, 2)", "values": "item(result, 0)"}.get(algorithm.shape, "result")
    if name in ("compute_new_policy", "policy_iteration"):
        read = f"but_terminals({read}, P)"
    call = Call(code.format(f"{name}(mdp, {arguments})"), {"mdp": "MDP(P)"}, read, shared=["mdp"])
    if "policy" in algorithm.parameters:
        usual, *others = ({"policy": text} for text in POLICIES)
        call = call._replace(given={**call.given, **usual}, otherwise=others)
    return Function(name, algorithm, [call], setting=WORLDS)


def method(name: str, algorithm: Algorithm, code: str, *rests_on: str) -> Function:
    Q = "Q" if "Q" in algorithm.parameters else "{0: q}"
    rates = "".join(f", {x}={x}" for x in ("alpha", "epsilon", "gamma") if x in algorithm.parameters)
    owner, _, called = name.partition(".")
    made = f"agent = made({owner}, env, {Q}{rates})  # By its set_qvalue.\n"
    probe = f"lambda: with_no_actions({owner}, {called!r})"
    read = "result" if called == "update" else f"unless_raising(result, {probe}, *{NO_ACTIONS})"
    call = Call(made + code, {"env": f"blank(1, len(all_actions({Q})))"}, read)
    one = "one action" if algorithm.shape in ("policy", "probabilities") else "one number"
    setting = acting.sampling(TABLES, 3, 1) if algorithm.sampled else TABLES
    return Function(name, algorithm._replace(returns=one), [call], 5, setting, rests_on)


COURSE = Course(
    "practical_rl",
    "Value-based and model-free methods",
    FILES,
    [
        planner("get_action_value", coding.ALGORITHMS["q_value"], "V, s, a, gamma"),
        planner("get_new_state_value", planning.BACKUPS, "V, s, gamma", IN_EACH_STATE),
        planner("get_optimal_action", GREEDY._replace(returns="one action"), "V, s, gamma", IN_EACH_STATE),
        planner(
            "value_iteration",
            coding.ALGORITHMS["value_iteration"],
            "gamma=gamma, num_iter=100_000, min_difference=tol",
        ),
        planner(
            "compute_vpi",
            planning.with_own_tolerance(coding.ALGORITHMS["policy_evaluation"]),
            "policy, gamma",
        )._replace(setting=LINEAR),
        planner("compute_new_policy", GREEDY, "V, gamma"),
        planner(
            "policy_iteration",
            planning.with_own_tolerance(planning.POLICY_ITERATION),  # That of compute_vpi.
            "gamma=gamma, num_iter=100, min_difference=min(tol, 1e-5)",
        )._replace(setting=LINEAR),
        method("QLearningAgent.get_value", agents.BEST_VALUES, "{s: agent.get_value(s) for s in Q}"),
        method(
            "QLearningAgent.update",
            coding.ALGORITHMS["q_learning_update"],
            "update(agent, s, a, r, s2, done)  # agent.update, with done only if it takes that.\n"
            "agent.get_qvalue(s, a)",
            "QLearningAgent.get_value",
        ),
        method(BEST, BEST_ACTIONS, "{s: agent.get_best_action(s) for s in Q}")._replace(lends=best_place),
        method(
            "QLearningAgent.get_action",
            agents.ACTING,
            "frequencies(lambda: agent.get_action(0), q, epsilon)  # The shares of many calls.",
            BEST,
        ),
        Function(
            "play_and_train",
            adapted(textbook.ALGORITHMS["q_learning"], truncates=False, terminal_state=True),
            [
                Call(
                    "agent = made(QLearningAgent, env, {}, alpha, epsilon, gamma)\n"
                    "totals = [play_and_train(env, agent) for _ in range(episodes)]",
                    {"env": "environment(env, like=student.play_and_train)"},
                    "recorded(env, learned(agent, env, totals))",
                    shared=["env"],
                ),
                Call("raise NotImplementedError", when="not hasattr(student, 'QLearningAgent')"),
            ],
            rests_on=("QLearningAgent.update", "QLearningAgent.get_action"),
        ),
        method("EVSarsaAgent.get_value", acting.EXPECTATION, "agent.get_value(0)", BEST),
    ],
    styles=through(
        HERE / "styles" / "notebooks.py",
        FILES,
        ("beginner_loops", "numpy_generator"),
        ("defaultdict_random", "beginner_lists"),
    ),
    stand_ins=dict.fromkeys(("gym", "gymnasium", "mdp", "pandas", "submit", "grading")) | notebooks.SCIPY,
    support=HERE / "support.py",
    shapes=[coding.NOTING],
    first_counts=True,
)
