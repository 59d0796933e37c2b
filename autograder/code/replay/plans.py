"""The runs that a loop over an environment is put to.

Short runs show a faulty update, and can be stored whole for the kit. Long runs are replayed on Gradescope.
Exploring has runs of its own, in which the greedy action is plain whatever the update is.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any

from autograder.code.declaring.drawing import Draw
from autograder.code.declaring.themes import EDGES, ORDINARY, Theme
from autograder.code.replay.expected import Tables
from autograder.code.replay.loop import Group, Loop, Plan
from autograder.code.replay.worlds import drawn_numbers, drawn_world, themed, with_terminal
from reference.chance import exploring_chances

SMALL = ORDINARY._replace(by_hand=True)
POSITIVE, NEGATIVE = (SMALL._replace(numbers=numbers) for numbers in ("positive", "negative"))
# The theme, the numbers of states and actions, the episodes (see `worlds`), and epsilon if it is set.
Sketch = tuple[Theme, int, int, str, float | None]

ONE_ACTION: tuple[Sketch, ...] = (
    (POSITIVE, 2, 1, "1.", None),
    (POSITIVE, 2, 1, "1. 1.", None),
    (POSITIVE, 1, 1, "2.", None),
    (POSITIVE, 1, 1, "2-", None),
    (NEGATIVE, 1, 1, "3-", None),
    (SMALL, 2, 1, "3.", None),
    (SMALL, 2, 1, "2. 2!", None),
    (SMALL, 3, 1, "2- 3.", None),
    (SMALL, 3, 1, "3. 2.", None),
    (POSITIVE, 1, 1, "3. 1- 1.", None),  # It still tells much of code that stops an episode short.
)
CHOICES: tuple[Sketch, ...] = (
    *[(POSITIVE, 1, 2, "4.", 1.0), (SMALL, 1, 2, "4-", None), (NEGATIVE, 1, 2, "4.", None)] * 2,
    *[(SMALL, 2, 2, "2. 3.", None), (POSITIVE, 2, 2, "5.", 1.0), (SMALL, 1, 3, "3-", None)] * 2,
    *[(NEGATIVE, 1, 2, "3.", 0.0), (NEGATIVE, 2, 2, "2. 2. 2.", 0.0)] * 2,
    (NEGATIVE, 1, 3, "5.", 0.0),
    *[(NEGATIVE, 2, 2, "8.", 0.0), (SMALL, 3, 2, "10.", 0.0)] * 2,
)
# With unseen draws every step multiplies the results, so these mostly leave the actions little choice.
FEW_CHOICES: tuple[Sketch, ...] = (
    *[(POSITIVE, 1, 2, "3-", None), (SMALL, 2, 2, "1. 2-", None)] * 2,
    *[(NEGATIVE, 1, 2, "5-", 0.0), (SMALL, 1, 3, "5-", 0.0)] * 6,
    *[(NEGATIVE, 2, 2, "5-", 0.0), (NEGATIVE, 1, 3, "4-", 0.0), (POSITIVE, 1, 2, "4-", 1.0)] * 3,
)
NUMBERS_AT_THEIR_ENDS = [(name, end) for name in ("gamma", "alpha", "epsilon", "lam") for end in (0.0, 1.0)]
FOLLOWS_FROM_STEPS = "the result follows from the steps that were taken"
LONG_EPISODE, MANY_EPISODES = 250, 120  # Past the usual caps of 100 and 200.


def planned(loop: Loop, draw: Draw, group: Group, sketch: Sketch, title: str = "", **fixed: Any) -> Plan:
    theme, states, actions, lengths, epsilon = sketch
    draw = themed(draw, theme)
    world = drawn_world(loop, draw, states, actions, lengths)
    if epsilon is not None:
        fixed = {"epsilon": epsilon} | fixed
    return Plan(group, world, drawn_numbers(loop, draw, world, **fixed), title)


def _row_that_sums_to_zero(loop: Loop) -> Plan:
    """Greedy play leaves state 1 with values such as 4 and -4, which some take for a row that is empty."""
    actions = range(loop.actions or 2)
    others = len(actions) - 1
    moves = [
        {a: [(1, 1.0, False)] for a in actions},
        {a: [(0, -4.0, True), (0, 4.0 * others, True)] for a in actions},
    ]
    world = with_terminal(loop, moves, [(1, 1, "terminated")] * (len(actions) + 1) + [(0, 2, "terminated")])
    return Plan("visible", world, {"alpha": 1.0, "gamma": 0.5, "lam": 0.5, "epsilon": 0.0})


def _next_row_given(loop: Loop, row: tuple[float, float], epsilon: float) -> Plan:
    """A drawn starting table would seldom have a tie or a best value of 0."""
    moves = [{a: [(1, 1.0, False)] for a in (0, 1)}, {a: [(0, 2.0, True)] for a in (0, 1)}]
    world = with_terminal(loop, moves, [(0, 2, "terminated")])
    Q = {s: dict(enumerate(row if s == 1 else (0.0, 0.0))) for s in range(len(world.moves))}
    return Plan("visible", world, {"Q": Q, "alpha": 0.75, "gamma": 0.5, "lam": 0.5, "epsilon": epsilon})


def _storable(loop: Loop, sketch: Sketch) -> Sketch:
    """Every record of a visible run is stored, so where a course fixes many actions the run is cut short."""
    if loop.actions <= 2:
        return sketch
    theme, states, actions, lengths, epsilon = sketch
    first, *later = (max(int(word[:-1]), loop.shortest) for word in lengths.split())
    # Greedy play branches only at ties.
    lengths = "2. 2." if later else f"{min(first, 5 if epsilon == 0 else 3)}{lengths[-1]}"
    return theme, min(states, 2), actions, lengths, epsilon


def _one_long_episode(loop: Loop, best: int) -> Plan:
    """Many schedules explore fully in the first episode, and hardly at all later."""
    moves = [{a: [(0, 2.0 if a == best else -3.0, False)] for a in range(loop.actions)}]
    world = with_terminal(loop, moves, [(0, LONG_EPISODE, "terminated")])
    numbers = {"alpha": 0.5, "gamma": 0.0, "lam": 0.5, "epsilon": 1.0, "planning_steps": 0}
    claim = "exploring reaches every action, the greedy one included"
    return Plan("visible", world, numbers, claim, partial(signs, [best], loop.actions, 1.0), most_tries=1)


def _every_action_costs(loop: Loop) -> Plan:
    """An entry that has not settled is greedy, so at any epsilon all settle long before the end."""
    cost, actions = -30_000.0, range(loop.actions)
    moves = [{a: [(1, -1.0, False)] for a in actions}, {a: [(0, cost, True)] for a in actions}]
    world = with_terminal(loop, moves, [(0, 2, "terminated")] * 2 * MANY_EPISODES)
    exact: Tables = {("Q", s, a): x for s, x in enumerate((cost / 2 - 1, cost)) for a in actions}
    numbers = {"alpha": 1.0, "gamma": 0.5, "lam": 0.0, "epsilon": 0.5, "planning_steps": 0}
    claim = "a state in which every action costs passes that cost back"
    return Plan("visible", world, numbers, claim, bounds=(exact, exact))


def _visible(loop: Loop, draw: Draw) -> Iterator[Plan]:
    for sketch in ONE_ACTION + (FEW_CHOICES if loop.unseen_draws else CHOICES):
        if (
            loop.epsilon == "unknown" and sketch[-1] == 0
        ):  # Every run would be possible, and too many to store.
            continue
        yield planned(loop, draw, "visible", _storable(loop, sketch))
    if loop.terminates and loop.epsilon != "unknown" and not loop.unseen_draws:
        yield _row_that_sums_to_zero(loop)
    if loop.terminates and loop.starting_table:
        yield from (
            _next_row_given(loop, row, epsilon) for row in ((4.0, 4.0), (0.0, -3.0)) for epsilon in (0.0, 0.4)
        )
    if "planning_steps" in loop.takes:
        for count, lengths in ((0, "2-"), (2, "1-"), (3, "2-"), (2, "3.")):
            yield planned(loop, draw, "visible", (POSITIVE, 2, 1, lengths, None), planning_steps=count)
    if not loop.actions:  # With a choice of actions, these have too many records to store.
        yield from _past_the_usual_caps(loop, draw, "visible")
    elif loop.revisits:
        yield from (_one_long_episode(loop, best) for best in (0, loop.actions - 1))
        yield _every_action_costs(loop)


def _past_the_usual_caps(loop: Loop, draw: Draw, group: Group) -> Iterator[Plan]:
    if not loop.unseen_draws or "planning_steps" in loop.takes:
        yield planned(
            loop, draw, group, (SMALL, 3, 1, "1. " * MANY_EPISODES, None), alpha=0.05, planning_steps=0
        )
        if loop.revisits:  # Its values fall below any number that a maximum might start from.
            lengths = f"{LONG_EPISODE}{'-' if loop.deterministic and loop.truncates else '.'}"
            sketch = (SMALL._replace(numbers="very negative"), 1, 1, lengths, None)
            yield planned(loop, draw, group, sketch, alpha=0.25, gamma=1.0, planning_steps=0)


def _short(loop: Loop, draw: Draw, theme: Theme) -> Sketch:
    lengths = draw.pick(("4.", "4-", "2. 2-", "1- 3.", "4!") if loop.unseen_draws else ("5- 4.", "4. 3! 5-"))
    return theme, draw.between(1, 2 if loop.unseen_draws else 3), draw.between(2, 3), lengths, None


def _long(loop: Loop, draw: Draw, theme: Theme, episodes: int = 12) -> Sketch:
    """Only the last episode is cut off, since SARSA then bootstraps from an action that nobody sees."""
    lengths = [f"{draw.between(1, 8)}." for _ in range(episodes - 1)] if loop.terminates else ["30-"]
    return theme, draw.between(2, 6), draw.between(2, 5), " ".join([*lengths, "8-"]), None


def _hidden(loop: Loop, draw: Draw) -> Iterator[Plan]:
    for _ in range(6):
        yield planned(loop, draw, "hidden", _short(loop, draw, ORDINARY))
    for sketch in FEW_CHOICES[4:] if loop.unseen_draws else ():
        yield planned(loop, draw, "hidden", (sketch[0]._replace(by_hand=False), *sketch[1:]))
    if not loop.unseen_draws or "planning_steps" in loop.takes:
        for epsilon in (0.0, 1.0, 0.3, 0.55, 0.8):
            gentle: dict[str, Any] = {
                "alpha": draw.between(3, 15) / 100,
                "planning_steps": 0,
            }  # So that no trace can diverge.
            yield planned(loop, draw, "hidden", _long(loop, draw, ORDINARY), epsilon=epsilon, **gentle)


def _edges(loop: Loop, draw: Draw) -> Iterator[Plan]:
    for theme in EDGES:
        if theme.numbers != "mixed" and not theme.needs:
            for _ in range(2):
                yield planned(loop, draw, "edge", _short(loop, draw, theme), theme.title)
    for name, end in NUMBERS_AT_THEIR_ENDS:
        if name in loop.parameters:
            for _ in range(2):
                yield planned(
                    loop, draw, "edge", _short(loop, draw, ORDINARY), f"{name} = {end:g}", **{name: end}
                )
    if loop.actions:
        yield from (plan._replace(theme="a long run") for plan in _past_the_usual_caps(loop, draw, "edge"))
        return
    yield planned(loop, draw, "edge", (ORDINARY, 1, 1, "3-", None), "one state and one action")
    yield planned(loop, draw, "edge", (ORDINARY, 20, 7, "2. 2-", None), "many states or actions")


def signs(best: Any, actions: int, epsilon: float, s: int, tries: tuple[int, ...]) -> Any:
    """At gamma 0, an action that has been tried has the sign of its reward, and any other is worth 0."""
    scores = {a: (1.0 if a == best[s % len(best)] else -1.0) if tries[a] else 0.0 for a in range(actions)}
    return scores, exploring_chances(scores, epsilon)


def exploring_plan(loop: Loop, draw: Draw, group: Group, epsilon: float, states: int, episodes: int) -> Plan:
    """One action pays in each state of a chain. No state comes twice in an episode, so none is read stale."""
    actions = loop.actions or 4
    best = [draw.below(actions) for _ in range(states)]
    moves = [
        {
            a: [((s + 1) % states, 2.0 if a == best[s] else -3.0, loop.terminates and s == states - 1)]
            for a in range(actions)
        }
        for s in range(states)
    ]
    world = with_terminal(
        loop, moves, [(0, states, "terminated" if loop.terminates else "unflagged")] * episodes
    )
    epsilon = 1.0 if loop.epsilon == "unknown" else epsilon
    numbers = {"alpha": 0.5, "gamma": 0.0, "lam": 0.5, "epsilon": epsilon, "planning_steps": 0}
    claim = f"the actions are epsilon-greedy at epsilon = {epsilon:g}"
    if loop.epsilon == "unknown":
        claim = "the greedy action is played no less often than the others"
    return Plan(group, world, numbers, claim, partial(signs, best, actions, epsilon), most_tries=1)


def control_plans(loop: Loop, draw: Draw, visible: bool) -> Iterator[Plan]:
    if visible:
        yield from _visible(loop, draw)
    else:
        yield from _hidden(loop, draw)
        yield from _edges(loop, draw)
        yield planned(loop, draw, "properties", _short(loop, draw, ORDINARY), FOLLOWS_FROM_STEPS)
    group: Group = "visible" if visible else "properties"
    if loop.epsilon != "unknown":
        yield exploring_plan(loop, draw, group, 0.0, 36, 5)
        yield exploring_plan(loop, draw, group, 1.0, 5, 60)
    yield exploring_plan(loop, draw, group, *((0.6, 2, 500) if visible else (0.4, 10, 120)))
