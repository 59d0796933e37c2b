"""vi_and_pi.py, of Stanford's CS234 and the courses that reuse it.

Three generations of signatures are in use: P with nS and nA; the same with `max_iteration`; arrays R and T.
"""

from collections.abc import Callable
from pathlib import Path

from autograder.authoring.code import Algorithm, Call, Course, Function, Setting
from autograder.library.coding import ALGORITHMS, NOTING, agents, through, watched
from autograder.library.courses.cs234 import lending

HERE = Path(__file__).parent
FILES = ("vi_and_pi.py",)
SETTING = Setting(arrays=True, modest=True)

TABLE = {"P": "gym_table(P)", "nS": "len(P)", "nA": "len(all_actions(P))"}
ARRAYS = {
    "R": "array(rewards(gym_table(P), 's a'), 's a')",
    "T": "array(probabilities(gym_table(P)), 's a s2')",
}
POLICY, VALUES = {"policy": "array(whole_policy(policy, P))"}, {"V": "array(V)"}
RATES = "gamma=gamma, tol=tol"
LENDS: dict[str, Callable[..., object]] = {
    "policy_evaluation": lending.evaluated,
    "policy_improvement": lending.improved,
}


def graded(name: str, algorithm: Algorithm, with_table: str, with_arrays: str, **given: str) -> Function:
    enough = "enough_sweeps(gamma, tol)" if algorithm.iterates else "enough_sweeps(gamma)"
    caps = {"max_iteration": enough, "max_iterations": enough}
    shown = f"{name}({with_table})  # or, if yours takes arrays, the same MDP as R and T"
    calls = [
        Call(shown, TABLE | given, offered=caps),
        Call(f"{name}({with_arrays})", ARRAYS | given, when="takes_arrays(parameters)", offered=caps),
    ]
    if name == "policy_iteration":
        reads = watched(f"{name}({with_table})", "P").read, watched(f"{name}({with_arrays})", "R, T").read
        calls = [call._replace(read=read) for call, read in zip(calls, reads)]
    rates = [rate for rate in ("gamma", "tol") if rate in algorithm.parameters]
    for place, call in enumerate(calls):
        known = ", ".join(f"{each}={each}" for each in (*call.given, *rates))
        calls[place] = call._replace(
            read=f"returned({call.read}, student.{name})",
            rescue=f"again() if as_python_2(error, student) else refitted(error, student.{name}, {known})",
        )
    return Function(name, algorithm, calls, setting=SETTING, lends=LENDS.get(name))


COURSE = Course(
    "cs234",
    "Value and policy iteration",
    FILES,
    [
        # Only the files of 2024 and later have this one.
        Function(
            "bellman_backup",
            ALGORITHMS["q_value"],
            [Call("bellman_backup(s, a, R, T, gamma, V)", ARRAYS | VALUES)],
            points=0,
            setting=SETTING._replace(rewards="pair"),
        ),
        graded(
            "policy_evaluation",
            ALGORITHMS["policy_evaluation"],
            f"P, nS, nA, policy, {RATES}",
            f"policy, R, T, {RATES}",
            **POLICY,
        ),
        graded(
            "policy_improvement",
            agents.IMPROVEMENT,
            "P, nS, nA, V, policy, gamma=gamma",
            "policy, R, T, V, gamma=gamma",
            **POLICY,
            **VALUES,
        ),
        graded("policy_iteration", ALGORITHMS["policy_iteration"], f"P, nS, nA, {RATES}", f"R, T, {RATES}"),
        graded("value_iteration", agents.VALUES_AND_POLICY, f"P, nS, nA, {RATES}", f"R, T, {RATES}"),
    ],
    styles=[
        *through(HERE / "styles" / "tables.py", FILES, "beginner_loops"),
        *through(HERE / "styles" / "capped.py", FILES, "in_place_reversed"),
        *through(HERE / "styles" / "arrays.py", FILES, "numpy_linear_solve"),
    ],
    stand_ins=dict.fromkeys(("gym", "gymnasium", "lake_envs", "frozen_lake", "riverswim")),
    support=HERE / "stand_ins" / "support.py",
    shapes=[NOTING, "autograder.code.calling.python_2"],
)
