"""From a loop to an algorithm, and to a graded function that is handed an environment."""

from collections.abc import Sequence
from functools import partial
from itertools import islice
from typing import Any

from autograder.code.declaring import roles
from autograder.code.declaring.algorithm import Algorithm, Arguments, Working
from autograder.code.declaring.drawing import Draw, Role
from autograder.code.declaring.names import named, numbered
from autograder.code.judge.data import Answer
from autograder.code.replay import feedback
from autograder.code.replay.expected import Replay, read_tables
from autograder.code.replay.loop import Loop, Plan
from autograder.code.replay.replaying import perform
from autograder.code.replay.storing import updates_of
from autograder.code.replay.world import Run, World
from reference.chance import Dice

ANY_DRAWS = (
    "Draw your random numbers from any generator and in any order. We record the steps that your code "
    "takes, and check its result against the exact updates on those steps. How often it explores is tested "
    "within one call, so seed your generator at most once for each call."
)
ENVIRONMENT = Role(
    "environment",
    lambda draw: None,
    "Env",
    [
        "env is Gymnasium's: env.reset() gives (s, info), and env.step(a) gives (s2, r, terminated, "
        "truncated, info). Either flag ends the episode; only terminated drops the future term, even if s2 "
        "is a live state.",
        "env has observation_space.n states and action_space.n actions, numbered from 0, and "
        "action_space.sample() gives a random action. Every state has every action. episodes is how many to "
        "play.",
        "Q starts at 0. Return it as an array, nested lists or a dict of rows; an absent entry counts as 0.",
        "Act epsilon-greedily on the current Q, with a constant epsilon. Exploring includes the greedy "
        "action, and ties go any way. Choose each action after the last step's update, unless the function "
        "says otherwise.",
        ANY_DRAWS,
    ],
)
TRACE_DECAY = Role("trace_decay", Draw.rate, "float", ["lam is 0 to 1."])
_ROLES = {
    "env": ENVIRONMENT,
    "pull": Role("pull", lambda draw: None, "Any", [ANY_DRAWS]),
    "Q": Role("q_table", lambda draw: None, "QValues"),
    "V": Role("values", lambda draw: None, "Values"),
    "episodes": Role("episode_count", lambda draw: None, "int"),
    "alpha": roles.STEP_SIZE,
    "gamma": roles.DISCOUNT._replace(conventions=["In a learning loop gamma is 0 to 1."]),
    "epsilon": roles.EPSILON,
    "lam": TRACE_DECAY,
}


def _plan(loop: Loop, arguments: Arguments) -> Plan:
    world, *numbers = named(arguments, numbered)
    return Plan("hidden", World(*world), dict(zip(loop.parameters[1:], numbers)))


def _one_run(loop: Loop, replay: Replay) -> tuple[Run, Any]:
    run = Run(World(*replay.world))
    return run, perform(loop.definition, replay.arguments, run, Dice(0))


def _solved(loop: Loop, *arguments: Any) -> Answer:
    """Its entries are those of one possible run, for a key. Marks go by the replay."""
    replay = loop.replay(_plan(loop, arguments))
    return Answer(read_tables(loop.tables, _one_run(loop, replay)[1]), replay=tuple(replay))


def _worked(loop: Loop, *arguments: Any) -> Working:
    replay = loop.replay(_plan(loop, arguments))
    run, result = _one_run(loop, replay)
    draws = _Repeated(loop, replay)
    lines = ["One possible run:", *feedback.step_lines(run.steps), "Its updates:"]
    lines += map(feedback.update_line, updates_of(replay, loop.definition, run.steps, draws.pick))
    return dict.fromkeys(read_tables(loop.tables, result), lines)


class _Repeated(Dice):
    """The unseen draws of the run that `_one_run` makes, to be made again."""

    def __init__(self, loop: Loop, replay: Replay) -> None:
        super().__init__(0)
        self._places: list[int] = []
        perform(loop.definition, replay.arguments, Run(World(*replay.world)), self)

    def unseen(self, options: Sequence[Any]) -> Any:
        self._places.append(super().unseen(range(len(options))))
        return options[self._places[-1]]

    def pick(self, options: Sequence[Any]) -> Any:
        return options[self._places.pop(0) if self._places else 0]


def _drawn(loop: Loop, draw: Draw) -> dict[str, Any]:
    plan = draw.pick(list(islice(loop.plans(loop, draw, False), 4)))
    return dict(zip(loop.parameters, loop.arguments(plan)))


def loop_algorithm(loop: Loop, doc: str, examples: Sequence[Plan] = (), **fields: Any) -> Algorithm:
    """`fields` are further fields of the Algorithm."""
    case = partial(_drawn, loop)

    def role(name: str) -> Role:
        usual = _ROLES.get(name) or Role(name, lambda draw: None, "int")
        return usual._replace(draw=lambda draw: draw.once(case)[name])

    returns = ", ".join(loop.tables)
    return Algorithm(
        loop.definition,
        {name: role(name) for name in loop.parameters},
        "run",
        doc,
        [loop.arguments(example) for example in examples],
        partial(_solved, loop),
        partial(_worked, loop),
        returns=f"({returns})" if len(loop.tables) > 1 else returns,
        loop=loop,
    )._replace(**fields)


def adapted(algorithm: Algorithm, **changes: Any) -> Algorithm:
    """One of our loops as a course or an instructor sets it. `changes` are fields of its Loop."""
    changed = loop_algorithm(algorithm.loop._replace(**changes), algorithm.doc, points=algorithm.points)
    return changed._replace(mistakes=algorithm.mistakes)
