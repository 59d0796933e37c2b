"""The lines of a function's entry that are to be filled in, each with its guesses."""

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice, product
from typing import Any, NamedTuple

from autograder.code.calling.objects import STEP
from autograder.solution.clues import (
    attribute_clues,
    attributes_in_file,
    code_of,
    feeding_method,
    iterates,
    parameter_clues,
    rank,
    returned_function,
    unpackings,
    weighs_chances,
)
from autograder.solution.entry import CLASS, LIKE, SECTIONS, THEIRS, Declared, YamlPlace
from autograder.solution.guessing import Guess, Surroundings, guesses
from autograder.solution.hints import BY_DEFAULT, BY_NAME, default_number, field_of, hint, snake
from autograder.solution.notation import ENVIRONMENTS
from autograder.solution.ranges import own_ranges
from autograder.solution.records import records_of
from autograder.solution.source import SolutionFile, names_bound, names_read
from autograder.solution.uses import Clues
from autograder.solution.worlds import grid_among, world_of

_GYM_ATTRIBUTES = {"P", "nS", "nA", "observation_space", "action_space"}
_SPACES = ("observation_space", "action_space")
_FED = {"s": "several states[t]", "s2": "several states[t]", "a": "several actions[t]", "done": "flags[t]"}
_PLAYED_ATTRIBUTES = _GYM_ATTRIBUTES | {"reset", "step", "render", "seed", "close", "np_random"}


class Slot(NamedTuple):
    place: YamlPlace
    clues: Clues | None  # None where the line is settled.
    guesses: Sequence[Guess]


def context_of(source: SolutionFile, name: str, earlier: dict[str, str]) -> Surroundings:
    uses_numpy = bool(names_read(source.definitions[name.partition(".")[0]]) & {"np", "numpy"})
    has_dicts = bool(re.search(r"\{\w+: |dict\b|\.items\(|\.get\(", source.without_demos))
    in_file = (
        "array" if "numpy" in source.without_demos and not has_dicts else "dict" if has_dicts else "list"
    )
    parameters = parameter_clues(source, name)
    read = names_bound(source.needed_by([name.partition(".")[0]]))
    numbers = [x for clues in parameters for x in (default_number(clues), *clues.examples) if type(x) is int]
    return Surroundings(
        "array" if uses_numpy else in_file,
        unpackings(source, name),
        earlier,
        max(numbers, default=0),
        records_of(source),
        grid_among(source, parameters),
        f"{source.said_of(name)}\n\n{source.preamble}",
        world_of(source, name),
        iterates(source, name),
        bool(re.search(r"\b(np|numpy)\.| @ |\.(sum|max|mean|dot)\(", code_of(source, name))),
        any(
            {"A", "B", "Q", "R"} <= {each.arg for each in node.args.args}
            for node in source.definitions.values()
            if isinstance(node, ast.FunctionDef)
        ),
        {key: x for key, x in source.constants.items() if type(x) is int and key in read},
    )


def solves(source: SolutionFile, owner: str) -> bool:
    """Whether a class is something to write, and not a description of a problem."""
    methods = " ".join(snake(name) for name in source.definitions if name.startswith(f"{owner}."))
    return bool(
        re.search(r"value.?iter|policy.?iter|eval|vpi|policy.?value|\.(update|learn|solve)\b", methods)
    )


def model_class(source: SolutionFile, clues: Clues) -> str | None:
    """The file's own class of this object, if it has one."""
    for name in filter(source.lineage, source.definitions):
        text = "\n".join(map(ast.unparse, source.lineage(name)))
        defines = all(re.search(rf"(self\.|def |\n    ){key}\b", text) for key in clues.attributes)
        if clues.annotation.strip("'\"") == name or (defines and not clues.annotation):
            return name
    read = {key for key in clues.attributes if not key.startswith("_")}
    fitting = [name for name, fields in source.named_tuples.items() if read <= set(fields)]
    return max(fitting, key=lambda name: name.lower() == clues.name.lower(), default=None)


def _attributes(source: SolutionFile, clues: Clues) -> dict[str, Clues]:
    """Those that the solution uses, and those that only its class or docstring mention: students may too."""
    found = {
        name: Clues(name) for name in re.findall(rf"\b{re.escape(clues.name)}\.(\w+)", source.without_demos)
    }
    if (owner := model_class(source, clues)) in source.definitions:
        found |= {
            name: Clues(name)
            for name in re.findall(r"self\.([A-Za-z]\w*)", ast.unparse(source.definitions[owner]))
        }
        for name, node in source.definitions.items():
            if name.startswith(f"{owner}.") and "._" not in name and isinstance(node, ast.FunctionDef):
                arities = set() if node.decorator_list else {len(node.args.args) - 1}
                found[node.name] = Clues(node.name, arities=arities)
    found |= attributes_in_file(source, clues)
    return {name: each for name, each in found.items() if name not in ("unwrapped", "env")}


def _if_unread(clues: Clues, found: Sequence[Guess], context: Surroundings) -> list[Guess]:
    """No run can confirm it, so only a likely role will do, or else numbers in the shape that is shown."""
    likeliest = [guess for guess in found[:1] if guess.cost < BY_DEFAULT]
    numbers = sorted(own_ranges(clues, context, False), key=lambda guess: guess.cost) if rank(clues) else []
    return [*likeliest, *(Guess(BY_DEFAULT, guess.text) for guess in numbers[:1])]


def _object_slots(
    source: SolutionFile, place: YamlPlace, clues: Clues, context: Surroundings
) -> Iterator[list[Slot]]:
    def settled(key: str, text: str) -> Slot:
        return Slot((*place, key), None, [Guess(0, text)])

    def slots(attributes: Mapping[str, Clues]) -> list[Slot]:
        found = [Slot((*place, name), each, guesses(each, context)) for name, each in attributes.items()]
        found = [  # An object that describes a problem holds no episode, and no single reward.
            slot._replace(
                guesses=[each for each in slot.guesses if not re.match(r"episode|reward$", each.text)]
            )
            if slot.clues and not slot.clues.is_used
            else slot
            for slot in found
        ]
        unread = [
            Slot(slot.place, None, _if_unread(slot.clues, slot.guesses, context))
            for slot in found
            if slot.clues and not slot.clues.is_used
        ]
        return [slot for slot in found if slot.clues and slot.clues.is_used] + [
            s for s in unread if s.guesses
        ]

    if clues.has_keys:
        yield [settled(LIKE, "dict"), *slots(attributes_in_file(source, clues))]
        return
    if clues.attributes.keys() <= {"n", "sample"} and clues.name in _SPACES:
        yield [Slot(place, None, [Guess(0, clues.name)])]
        return
    if clues.attributes.keys() <= set(_SPACES):
        yield [settled(name, name) for name in _SPACES]
        return
    attributes, owner = _attributes(source, clues), model_class(source, clues)
    if "step" in clues.attributes and not (owner and solves(source, owner)):
        others = slots({name: each for name, each in attributes.items() if name not in _PLAYED_ATTRIBUTES})
        others = [
            slot for slot in others if slot.clues or slot.guesses[0].text.startswith(("state", "action"))
        ]
        conventions = [Guess(cost, text) for cost, text in enumerate(ENVIRONMENTS)]
        yield (
            [Slot((*place, LIKE), None, conventions), *others] if others else [Slot(place, None, conventions)]
        )
        return
    if "P" in clues.attributes and not (owner and _has_only_fields(source, owner)):
        others = slots({name: each for name, each in attributes.items() if name not in _GYM_ATTRIBUTES})
        yield [settled(LIKE, "gym_env"), *others] if others else [Slot(place, None, [Guess(0, "gym_env")])]
    is_random = any(weighs_chances(source, f"{owner}.{name}") for name in clues.attributes)
    is_a_bandit = is_random and any(hint("pull", each) == BY_NAME for each in clues.attributes.values())
    if owner and not is_a_bandit and (made_with := parameter_clues(source, owner)):
        if _has_only_fields(source, owner):
            uses = attributes_in_file(source, clues)
            made_with = [_as_used(field, uses.get(field.name)) for field in made_with]
        maker = THEIRS + owner if solves(source, owner) else owner
        yield [settled(CLASS, maker), *(Slot((*place, c.name), c, guesses(c, context)) for c in made_with)]
    if not owner or not (solves(source, owner) or owner in source.named_tuples):
        yield slots(attributes)


def _has_only_fields(source: SolutionFile, owner: str) -> bool:
    return source.function(f"{owner}.__init__") is None


def _as_used(field: Clues, use: Clues | None) -> Clues:
    """A record's field is described by its class, and put to use elsewhere."""
    if use is None:
        return field
    return replace(
        use,
        annotation=field.annotation,
        default=field.default,
        examples=use.examples or field.examples,
        described=field.described or use.described,
        is_table=field.is_table or use.is_table,
    )


def _slots(source: SolutionFile, place: YamlPlace, clues: Clues, context: Surroundings) -> list[list[Slot]]:
    """The ways to describe one parameter: as a whole, or as an object with several lines."""
    is_generator = hint("generator", clues) < BY_DEFAULT
    fields = [field_of(name) for name in clues.attributes]
    if {"s", "r"} <= set(fields) <= set(STEP) and not any(
        each.is_table for each in clues.attributes.values()
    ):
        steps = [
            record.notation(set(STEP))
            for record in context.records
            if set(clues.attributes) <= set(record.names)
        ]
        return [[Slot(place, None, [Guess(0, f"step of {text}") for text in steps if text])]]
    if clues.attributes and not is_generator:
        return list(_object_slots(source, place, clues, context))
    return [[Slot(place, clues, guesses(clues, context))]]


def slot_lists(source: SolutionFile, name: str, context: Surroundings) -> list[list[Slot]]:
    owner = name.rpartition(".")[0]
    sections = {"arguments": parameter_clues(source, name)}
    if isinstance(source.definitions[name], ast.ClassDef):
        sections = {"made_with": sections["arguments"]}
    elif owner:
        sections = {
            "made_with": parameter_clues(source, owner),
            "holding": attribute_clues(source, name),
            **sections,
        }
    if returned_function(source, name):
        sections["then"] = parameter_clues(source, name, of_result=True)
    ways = [
        _slots(source, (section, c.name), c, context) for section, clues in sections.items() for c in clues
    ]
    found = [[slot for way in choice for slot in way] for choice in islice(product(*ways), 9)]
    if owner and (feeding := feeding_method(source, name)):
        history = list(_history(source, feeding))
        return [
            [*(slot for slot in slots if slot.place[0] != "holding"), *history] for slots in found
        ] + found
    return found


def _history(source: SolutionFile, method: str) -> Iterator[Slot]:
    """A list of what to pass for each of its arguments."""
    for clues in parameter_clues(source, method):
        is_a_step = (
            re.fullmatch(r"transition|experience|step|item|sample", clues.name) and not clues.is_in_arithmetic
        )
        field = "" if clues.is_in_arithmetic and not clues.is_index else field_of(clues.name)
        text = "episode of (s, a, r, s2, done)" if is_a_step else _FED.get(field, "numbers[t] in -5.0..5.0")
        yield Slot(("after", method.partition(".")[2], clues.name), None, [Guess(0, text)])


def entry(name: str, algorithm: str, slots: Sequence[Slot], texts: Sequence[str]) -> Declared:
    sections: dict[str, Any] = {section: {} for section in SECTIONS}
    for slot, text in zip(slots, texts):
        section, parameter, *attribute = slot.place
        if attribute:
            sections[section].setdefault(parameter, {})[attribute[0]] = text
        else:
            sections[section][parameter] = text
    return Declared(name, algorithm)._replace(**sections)
