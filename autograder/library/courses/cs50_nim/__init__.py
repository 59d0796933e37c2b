"""nim.py, of Harvard's CS50 AI.

The legal actions come from the student's own `Nim`, so every state is a real list of piles.
"""

from pathlib import Path
from typing import Any

from autograder.authoring.code import Algorithm, Call, Course, Function, Setting
from autograder.library.coding import through
from autograder.library.pieces import acting, nim


def graded(
    method: str, algorithm: Algorithm, points: int, code: str, made_with: str = "", **more: Any
) -> Function:
    given = {"q": "dicts(Q, 's a')", "state": "list(state)"}
    if method == "update_q_value":
        given["old_q"] = "Q.get(state, {}).get(action, 0)"
    call = Call(f"ai = NimAI({made_with})\nai.q = q\n{code}", given)
    rests_on = () if method == "get_q_value" else ("NimAI.get_q_value",)
    return Function(f"NimAI.{method}", algorithm, [call], points, Setting(modest=True), rests_on)._replace(
        **more
    )


COURSE = Course(
    "cs50_nim",
    "Nim",
    ("nim.py",),
    [
        graded("get_q_value", nim.STORED, 2, "ai.get_q_value(state, action)"),
        graded(
            "update_q_value",
            nim.UPDATED,
            3,
            "key = tuple(state), action\n"
            "ai.update_q_value(state, action, old_q, reward, future)\nai.q.get(key, 0)",
            "alpha=alpha",
        ),
        graded("best_future_reward", nim.BEST, 2, "ai.best_future_reward(state)"),
        graded(
            "choose_action",
            nim.CHOOSING,
            3,
            "moves = [(i, n + 1) for i, pile in enumerate(state) for n in range(pile)]\n"
            "# The shares of many calls.\n"
            "frequencies(lambda: ai.choose_action(state, explore), moves, epsilon if explore else 0)",
            "epsilon=epsilon",
            setting=acting.sampling(Setting(modest=True), 8, 2),
        ),
    ],
    styles=through(
        Path(__file__).parent / "styles" / "player.py", ("nim.py",), "beginner_loops", "defaultdict_random"
    ),
)
