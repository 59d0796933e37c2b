"""QLearner.py, of the Q-learning robot in Georgia Tech's CS7646.

The table has no fixed name or first values, so we find it by its shape and set it to 0.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from autograder.authoring.code import Call, Course, Draw, Function
from autograder.authoring.loops import Group, Loop, Plan, World, control_plans, exploring_plan, loop_algorithm
from autograder.library.textbook import through
from reference.dyna import plan
from reference.stepped import stepped_dyna, stepped_q_learning

FILES = ("QLearner.py",)
PAIRS = 16


def _with_any_opening(run: Plan, **numbers: Any) -> Plan:
    """Some editions let querysetstate be greedy, so the choice in the first state is not counted."""
    situations = run.situations
    if situations:
        run = run._replace(
            situations=lambda s, tries: situations(s, tries) if s else (dict.fromkeys(range(4), 0), {})
        )
    return run._replace(numbers={"decay": 1.0, "looks": 0, **run.numbers, **numbers})


def _learning_plans(loop: Loop, draw: Draw, visible: bool) -> Iterator[Plan]:
    yield from map(_with_any_opening, control_plans(loop, draw, visible))
    group: Group = "visible" if visible else "properties"
    yield _with_any_opening(exploring_plan(loop, draw, group, 0.5, 10, 120))
    run = exploring_plan(loop, draw, group, 1.0, 10, 30)
    yield _with_any_opening(run, decay=0.9)._replace(
        theme="rar is multiplied by radr after each update", free_choices=60, schedule=(0.0, 0.003)
    )
    yield _with_any_opening(run, decay=0.9995, looks=8000)._replace(
        theme="rar falls slowly when radr is near 1, and never in querysetstate", schedule=(0.8, 1.0)
    )


def _settling(draw: Draw, group: Group, actions: int, sign: int, gamma: float) -> Plan:
    """A ring, which real steps alone go round too seldom to learn.

    The bounds leave room for any model that the handout allows, and for making the updates in one batch.
    Faults in exploring are charged to QLearner. So one action is played greedily, a choice is among the
    robot's four, and the last of those may go untried.
    """
    n = PAIRS // actions
    best = [sign * float(draw.between(4, 9)) for _ in range(n)]
    moves = [{a: [((s + 1) % n, best[s] - 3 * min(a, 1), False)] for a in range(actions)} for s in range(n)]
    V = [sum(gamma**k * best[(s + k) % n] for k in range(n)) / (1 - gamma**n) for s in range(n)]
    exact = {("Q", s, a): V[s] - 3 * min(a, 1) for s in range(n) for a in range(actions)}
    steps = 400 if actions == 1 else 640
    least, most = ({at: pick(0.9 * x, 1.03 * x) for at, x in exact.items()} for pick in (min, max))
    if actions > 1:
        least |= {("Q", s, actions - 1): 0.0 for s in range(n)}
    numbers = {"planning_steps": 20, "alpha": 0.5, "gamma": gamma}
    claim = "planning brings Q close to its true values long before real steps alone would"
    return Plan(group, World(moves, [(0, steps, "unflagged")]), numbers, claim, bounds=(least, most))


def _dyna_plans(loop: Loop, draw: Draw, visible: bool) -> Iterator[Plan]:
    groups: tuple[Group, ...] = ("visible",) * 3 if visible else ("hidden", "edge", "properties")
    for group, ring in zip(groups, ((1, 1, 0.93), (1, -1, 0.96), (4, 1, 0.965))):
        yield _settling(draw, group, *ring)


OPEN_ENDED: dict[str, Any] = {"terminates": False, "truncates": False, "max_steps": True}
LEARNING = loop_algorithm(
    Loop(stepped_q_learning, _learning_plans, readings=["chooses-early", "greedy-opening"], **OPEN_ENDED),
    "Q-learning with dyna = 0: query updates the last state and action, then chooses at random with chance "
    "rar, and multiplies rar by radr.",
)
PLANNING = loop_algorithm(
    Loop(stepped_dyna, _dyna_plans, **OPEN_ENDED),
    "Dyna: after each real update, dyna more from a model of what has been seen.",
    like=[plan],
)
MADE = (
    "learner = QLearner(num_states=env.nS, num_actions=env.nA, alpha=alpha, gamma=gamma, verbose=False, {})\n"
)
STEPS = """\
    action = learner.querysetstate(env.reset()[0])
    for _ in range(max_steps):
        action = learner.query(*env.step(action)[:2])"""
ZEROED = "cleared(table_in(learner, env))  # Its table starts at 0.\n"
GIVEN, READ = {"env": "environment(env)"}, "recorded(env, table_in(learner, env))"
LEARNS = (
    MADE.format("rar=epsilon, radr=decay") + ZEROED + "for _ in range(looks):\n    learner.querysetstate(0)\n"
)
PLANS = MADE.format("rar=1.0 if env.nA > 1 else 0.0, radr=1.0, dyna=planning_steps") + ZEROED

COURSE = Course(
    "cs7646",
    "Q-learning robot",
    FILES,
    [
        Function(
            "QLearner",
            LEARNING,
            [Call(f"{LEARNS}for _ in range(episodes):\n{STEPS}", GIVEN, READ, offered={"dyna": "0"})],
            15,
        ),
        Function(
            "QLearner.dyna",
            PLANNING,
            [
                Call(f"{PLANS}for _ in range(1):\n{STEPS}", GIVEN, READ),
                Call("raise NotImplementedError", when="'dyna' not in parameters('QLearner')"),
            ],
            5,
            rests_on=["QLearner"],
        ),
    ],
    styles=through(Path(__file__).parent / "styles" / "learner.py", FILES, "beginner_lists", "agent_classes"),
)
