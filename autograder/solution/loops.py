"""What an instructor's learning loop leaves open, and the agents that are stepped through one."""

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from autograder.authoring.code import Algorithm, Draw
from autograder.authoring.loops import Loop, Plan, adapted, exploring_plan
from autograder.solution.hints import field_of
from autograder.solution.source import SolutionFile, parameters_of
from reference.mistakes import Form, Mistake
from reference.multistep import marked

# The words under `accepts`, and what each changes in the loop.
_FIELDS: Mapping[str, Mapping[str, Any]] = {
    "terminal-rows": {"terminal_state": True},
    "one-flag": {"truncates": False},
    "decaying-epsilon": {"epsilon": "decaying"},
}
_READINGS = {
    "chooses-early": ("q_learning",),
    "every-visit": ("mc_control", "mc_prediction", "constant_alpha_control"),
    "replacing-traces": ("sarsa_lambda", "td_lambda_prediction"),
}
REPLACING, ONLY_REPLACING = "replacing-traces", "only-replacing-traces"
LENIENCIES = (*_FIELDS, *_READINGS, ONLY_REPLACING)
BUILT_IN = {"discount": "gamma", "step_size": "alpha"}  # By role, the numbers that a loop may have built in.
STEPS = ("start", "step", "end")
_ACCUMULATING = Mistake(
    "accumulating-traces",
    "A visit adds 1 to the trace, where a replacing trace is asked for.",
    "After two visits in a row, how large should the trace be?",
    Form.replacing({marked: lambda z, key: z | {key: z.get(key, 0) + 1}}),
    slip=True,
)


def accepting(algorithm: Algorithm, words: Sequence[str]) -> Algorithm:
    changes = {field: value for word in words for field, value in _FIELDS.get(word, {}).items()}
    if algorithm.loop.epsilon == "unknown":
        changes.pop("epsilon", None)
    readings = [*algorithm.loop.readings, *(word for word in words if word not in _FIELDS)]
    readings += ["visit-rule-swapped"] if "every-visit" in words else []
    if ONLY_REPLACING in words:
        algorithm = algorithm._replace(mistakes=[*algorithm.mistakes, _ACCUMULATING])
    return adapted(algorithm, **changes, readings=readings) if words else algorithm


def _plans_with(
    numbers: Mapping[str, float], plans: Any, loop: Loop, draw: Draw, visible: bool
) -> Iterator[Plan]:
    """Runs with bounds need their own numbers. To test exploring takes a discount of 0, or no future."""
    for plan in plans(loop, draw, visible):
        is_about_one = plan.theme.partition(" = ")[0] in numbers
        if is_about_one or plan.bounds:
            continue
        if plan.situations and "gamma" in numbers:
            steps = sum(length for _, length, _ in plan.world.episodes)
            plan = exploring_plan(loop, draw, plan.group, plan.numbers["epsilon"], 1, steps)
        yield plan._replace(numbers={**plan.numbers, **numbers})


def with_built_in(algorithm: Algorithm, fixed: Mapping[str, float]) -> Algorithm:
    numbers = {BUILT_IN[role]: value for role, value in fixed.items()}
    return (
        adapted(algorithm, plans=partial(_plans_with, numbers, algorithm.loop.plans)) if fixed else algorithm
    )


def lenient_choices(family: str) -> Iterator[list[str]]:
    """The loosest first. A solution that passes one is then held to as little of it as it needs."""
    readings = [[word] for word, families in _READINGS.items() if family in families]
    for schedule in ([], ["decaying-epsilon"]):
        for reading in ([], *readings):
            yield ["terminal-rows", "one-flag", *schedule, *reading]


def stepping_lines(steps: Mapping[str, str], owner_line: Sequence[str]) -> list[str]:
    """`steps` has the agent's own calls, on the names s, r, s2 and done."""
    start, step = (f"agent.{steps[name]}" for name in STEPS[:2])
    play = ["s2, r, done = env.step(a)[:3]"]
    if "end" in steps:
        play += ["if done:", f"    agent.{steps['end']}", "else:", f"    a = {step}"]
    else:
        play += [f"a = {step}"]
    episode = [
        "s, done = env.reset()[0], False",
        f"a = {start}",
        "while not done:",
        *(f"    {line}" for line in play),
    ]
    return [*owner_line, "for _ in range(episodes):", *(f"    {line}" for line in episode), "None"]


def steps_of(source: SolutionFile, owner: str) -> dict[str, str]:
    """For an agent that remembers its last state and action, and so can only be judged whole."""
    found: dict[str, str] = {}
    for name, node in source.definitions.items():
        if name.startswith(f"{owner}.") and "._" not in name and isinstance(node, ast.FunctionDef):
            fields = [field_of(each.arg) for each, default in parameters_of(node) if default is None]
            if fields in (["s"], ["s2"]) and re.search(r"start|begin|reset|first|set_?state", node.name):
                found["start"] = f"{node.name}(s)"
            elif sorted(set(fields) - {"done"}) in (["r", "s"], ["r", "s2"]) and len(set(fields)) == len(
                fields
            ):
                found["step"] = (
                    f"{node.name}({', '.join('s2' if field == 's' else field for field in fields)})"
                )
            elif fields == ["r"]:
                found["end"] = f"{node.name}(r)"
    return {step: found[step] for step in STEPS if step in found} if found.keys() >= {"start", "step"} else {}
