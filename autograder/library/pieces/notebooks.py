"""Exercises as notebooks set them on Gym: the environment comes first, and helpers read it as a global."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from autograder.authoring.code import Algorithm, Call, Form, Function, Mistake, Setting
from autograder.authoring.loops import adapted
from autograder.library import textbook
from reference import learning

ARRAYS = Setting(arrays=True, modest=True)
DEALING = "autograder.code.replay.dealing"
GYM = ("gym", "gymnasium")
SCIPY = dict.fromkeys(
    ("scipy", "scipy.linalg", "scipy.special", "scipy.stats"),
    Path(__file__).parent / "stand_ins" / "scipy.py",
)
PAIR = "the pair (policy, V), where the policy has a row of probabilities for each state"
TABLES = {"pi": ("policy", "array(action_chances(pi, P), 's a')"), "V": ("V", "array(V)")}
SPARE = 100  # Episodes that teach nothing. Plots, progress and epsilon schedules often fail on a short run.
TERMINAL_NOT_ZERO = Mistake(
    "terminal-value-not-zero",
    "The terminal state's first values are not 0, and an episode's last update bootstraps from them.",
    "Any first values will do for the other states. What is a terminal state worth?",
    Form.replacing({learning.target: lambda r, future, done, gamma: r + gamma * (1 if done else future)}),
    slip=True,
)


def planner(
    name: str, algorithm: Algorithm, code: str, helpers: Sequence[str] = (), **given: str
) -> Function:
    """`code` has `env`, and the arrays `policy` and `V` if the algorithm takes them."""
    given = {
        "env": "gym_env(P)",
        **dict(TABLES[key] for key in algorithm.parameters if key in TABLES),
        **given,
    }
    read = "item(result, 0)"
    if algorithm.shape == "pair":
        algorithm, read = algorithm._replace(returns=PAIR), "reordered(leading(result, 2), 1, 0)"
    others = [helper for helper in helpers if helper != name]
    return Function(
        name, algorithm, [Call(code, given, read, shared=["env"], helpers=others)], setting=ARRAYS
    )


def learner(
    name: str,
    algorithm: Algorithm,
    arguments: str,
    looks: str,
    place: int = 0,
    offered: Mapping[str, str] = {},
) -> Function:
    """`looks` are further arguments of `environment`. Q is the result, or at this place in it."""
    env = f"environment(env, like=student.{name}, spare_episodes={SPARE}, any_first_values=True, {looks})"
    code = (
        "# As it starts, Q's first values are set to 0. A terminal's are set to 1 if they are not 0.\n"
        f"{name}(env, episodes + {SPARE}, {arguments})"
    )
    read = f"recorded(env, item(result, {place}))"
    return Function(name, algorithm, [Call(code, {"env": env}, read, offered=offered, shared=["env"])])


def on_a_grid_walk(name: str, **changes: Any) -> Algorithm:
    """A loop of `textbook` where there are four moves, one goal, and no walk of a single step."""
    walk = {"truncates": False, "terminal_state": True, "shortest": 2, "actions": 4}
    algorithm = adapted(textbook.ALGORITHMS[name], readings=["chooses-early"], **walk, **changes)
    return algorithm._replace(mistakes=[TERMINAL_NOT_ZERO])
