"""Working out a whole solution file: what to grade and how, what to give, and what to leave out."""

import ast
import re
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from typing import NamedTuple

from autograder.base.errors import UsageError
from autograder.base.progress import progress
from autograder.code.calling.interface import Interface
from autograder.solution.clues import parameter_clues, reached
from autograder.solution.course import INTERFACE, support
from autograder.solution.entry import OWN_ALGORITHM, Declared
from autograder.solution.hints import snake
from autograder.solution.loops import steps_of
from autograder.solution.matching import Matcher
from autograder.solution.observing import Settled
from autograder.solution.rereading import reread, with_other_containers
from autograder.solution.running import SolutionRunner
from autograder.solution.slots import model_class, solves
from autograder.solution.source import (
    SolutionFile,
    is_import,
    modules_in,
    names_bound,
    names_read,
    outside_modules,
    parameters_of,
)
from autograder.solution.widening import (
    with_named_states,
    with_optional_numbers,
    with_sparse_tables,
    with_stated_demands,
)

MOST_FUNCTIONS = 60
_DEMO = re.compile(
    r"(main|demo|example|test|check|plot|print|show|render|draw|display|visuali[sz]e|format)(_|$)|.*_(demo|example|test|experiment)s?$"
)
_BUILDER = re.compile(
    r"(make|build|create|load|random|generate|new)_.*(env|mdp|world|grid|model|chain|problem|lake|walk).*"
)
_GIVEN = re.compile(
    r"(\A|\n\n)\W*(given|provided)( to students| for you| code| helper)?\s*([.:;,)\]-]|$)", re.I | re.M
)
_MARKED = re.compile(r"(BEGIN|START).?(SOLUTION|(YOUR.)?CODE)|YOUR.CODE|SOLUTION.(BEGIN|START)")
_NEVER_NEEDED = {"matplotlib", "seaborn", "tqdm", "IPython"}


class Survey(NamedTuple):
    functions: Sequence[Settled]
    given: Sequence[str]
    packages: Sequence[str]
    left_out: Sequence[str]


def _methods(source: SolutionFile, owner: str) -> list[str]:
    return [name for name in source.definitions if name.startswith(f"{owner}.") and "._" not in name]


def _is_a_demo(node: ast.FunctionDef) -> bool:
    """`check_convergence` is an exercise, if it only works out an answer."""
    code = ast.unparse(node)
    only_answers = (
        node.name.startswith("check") and "return " in code and not re.search(r"assert |print\(|raise ", code)
    )
    return bool(_DEMO.match(snake(node.name))) and not only_answers


def _is_a_builder(source: SolutionFile, name: str) -> bool:
    """It makes a problem for the demos. If it needs arguments and is never called, it is an exercise."""
    own, function = name.rpartition(".")[2], source.function(name)
    needs_input = function and any(default is None for _, default in parameters_of(function))
    is_called = len(re.findall(rf"\b{own}\(", source.text)) > 1
    makes_an_object = function and any(map(source.lineage, names_read(function)))
    return bool(_BUILDER.match(snake(own))) and bool(is_called or makes_an_object or not needs_input)


def _said_to_be_given(source: SolutionFile) -> set[str]:
    return {name for name in source.definitions if _GIVEN.search(source.said_of(name))}


def _helpers(source: SolutionFile, names: Sequence[str]) -> set[str]:
    """Functions that the file does not set as exercises, where it marks or describes those that it does."""
    functions = {name: source.definitions[name] for name in names}
    texts = {name: ast.get_source_segment(source.text, node) or "" for name, node in functions.items()}
    marked = {name for name in names if _MARKED.search(texts[name])}
    if len(marked) > 1:
        return {name for name in names if name not in marked and "." not in name}
    called = {node.name for name in names for node in reached(source, name)[1:]}
    bare = {
        name
        for name in names
        if not source.said_of(name)
        and not re.search(rf"\b{name}\b[`(]|`{name}", source.preamble + source.notes)
    }
    plain = {name for name in bare if "." not in name}
    return plain if len(names) - len(bare) > 1 and plain <= called else set()


def _model_classes(source: SolutionFile) -> set[str]:
    """Those that describe a problem, and are not something to write: models, environments and records."""
    found = set()
    for name, node in source.definitions.items():
        if isinstance(node, ast.ClassDef):
            methods = {method.partition(".")[2] for method in _methods(source, name)}
            if (
                not methods
                or {"reset", "step"} <= methods
                or re.search(r"(MDP|Mdp|Env|Environment|World)$", name)
            ):
                found.add(name)
        elif "." not in name:
            objects = [clues for clues in parameter_clues(source, name) if clues.attributes]
            found |= {owner for clues in objects if (owner := model_class(source, clues))}
    return _said_to_be_given(source) | {name for name in found if not solves(source, name)}


def _exercises(source: SolutionFile, models: set[str]) -> Iterator[str]:
    for name, node in source.definitions.items():
        owner, _, own = name.rpartition(".")
        if (owner or name) not in source.public:
            continue
        if steps_of(source, name.partition(".")[0]):
            yield from [] if owner else [name]
            continue
        if not isinstance(node, ast.FunctionDef) or "_" in (name[0], own[0]) or {name, owner} & models:
            continue
        if own == source.constructor(owner):
            continue
        takes_something = bool(parameters_of(node) or owner)
        is_property = any(ast.unparse(each) == "property" for each in node.decorator_list)
        if takes_something and not (is_property or _is_a_demo(node) or _is_a_builder(source, name)):
            yield name


def _constants(source: SolutionFile, names: Sequence[str]) -> list[str]:
    """Top-level values that these definitions read, unless the file's own functions work them out."""
    read = set().union(*(names_read(source.definitions[name]) for name in names))
    found: list[str] = []
    for statement in reversed(source.tree.body):
        is_plain = (
            isinstance(statement, ast.Assign | ast.AnnAssign)
            and not names_read(statement) & source.definitions.keys()
        )
        if is_plain and names_bound([statement]) & read:
            found = [*sorted(names_bound([statement])), *found]
            read |= names_read(statement)
    return list(dict.fromkeys(found))


def _given(source: SolutionFile, graded: Sequence[str], models: set[str]) -> list[str]:
    solving = {name.partition(".")[0] for name in graded}
    private = {name for name in source.definitions if name.startswith("_")}
    builders = [name for name in source.definitions if _is_a_builder(source, name)]
    given = [
        name
        for name in source.definitions
        if name in {*models, *builders}
        and "." not in name
        and not names_bound(source.needed_by([name]))
        & (solving | source.definitions.keys() - models - set(builders) - private)
    ]
    helpers = names_bound(source.needed_by(given)) & private
    shared = helpers & names_bound(source.needed_by(solving)) - names_bound(source.needed_by(models))
    given = [name for name in given if not names_bound(source.needed_by([name])) & shared]
    given += sorted(names_bound(source.needed_by(given)) & private)
    given += [
        name
        for name in source.definitions
        if "." in name and name in models and name.partition(".")[0] in solving
    ]
    for owner in sorted(solving):
        name = f"{owner}.{source.constructor(owner)}"
        constructor = source.definitions.get(name)
        only_stores = constructor and len(reached(source, name)) == 1
        if (
            constructor
            and only_stores
            and not any(isinstance(node, ast.While | ast.For) for node in ast.walk(constructor))
        ):
            given.append(name)
    constants = _constants(source, [name for name in (*graded, *given) if name in source.definitions])
    return list(
        dict.fromkeys([*(name for name in source.named_tuples if name in models), *constants, *given])
    )


def _packages(source: SolutionFile, names: Sequence[str]) -> list[str]:
    """What the exercises compute with. Gym counts only if they call it, and not merely name its types."""
    needed = source.needed_by(name.partition(".")[0] for name in names)
    called = {
        name
        for statement in needed
        for node in ast.walk(statement)
        if isinstance(node, ast.Call) and not isinstance(statement, ast.Assign)
        for name in names_read(node.func)
    }
    used = {
        module
        for each in needed
        if is_import(each) and names_bound([each]) & called
        for module in modules_in(each)
    }
    return [name for name in outside_modules(source) if name in used - _NEVER_NEEDED and find_spec(name)]


def _shapes_in(declared: Declared) -> dict[str, str]:
    return {
        place[-1]: text for place, text in declared.lines() if not text[0].isdigit() and text != "default"
    }


def survey(source: SolutionFile) -> Survey:
    models = _model_classes(source)
    names = list(_exercises(source, models))
    helpers = _helpers(source, names)
    names = [name for name in names if name not in helpers]
    if not names:
        raise UsageError(f"{source.path} defines no public function or method that takes arguments.")
    if len(names) > MOST_FUNCTIONS:
        raise UsageError(
            f"{source.path} has {len(names)} public functions, and the limit is {MOST_FUNCTIONS}."
        )
    given, packages = _given(source, names, models), _packages(source, names)
    classes = "\n".join(map(ast.unparse, source.needed_by(models)))
    runner = SolutionRunner(source, Interface(INTERFACE, {}, support=support(classes), packages=packages))
    source.demos = runner.demos(names[0])
    earlier: dict[str, str] = {}
    found: dict[str, tuple[Matcher, Settled]] = {}
    with progress("Trying the solution", len(names)) as advance:
        for name in names:
            matcher = Matcher(source, runner, name, earlier)
            found[name] = matcher, matcher.settle()
            if found[name][1].declared.algorithm != OWN_ALGORITHM and not found[name][1].doubt:
                shapes = _shapes_in(found[name][1].declared)
                # A near match proves less than a whole one.
                earlier = shapes | earlier if found[name][1].warning else earlier | shapes
            advance()
    for name, (matcher, settled) in found.items():
        # Shapes that only ran give way to those that a later function confirmed.
        is_unconfirmed = settled.doubt or settled.declared.algorithm == OWN_ALGORITHM
        if is_unconfirmed and any(
            earlier.get(key, text) != text for key, text in _shapes_in(settled.declared).items()
        ):
            found[name] = matcher, Matcher(source, runner, name, earlier).settle()
    matchers = [matcher for matcher, _ in found.values()]
    functions = [with_sparse_tables(matcher, reread(matcher, settled)) for matcher, settled in found.values()]
    functions = with_named_states(source, matchers, functions)
    functions = list(map(with_optional_numbers, matchers, functions))
    functions = list(map(with_stated_demands, matchers, functions))
    functions = list(map(with_other_containers, matchers, functions))
    top_level = [name for name in source.definitions if "." not in name]
    kept = {name.partition(".")[0] for name in (*names, *given)}
    return Survey(functions, given, packages, [name for name in top_level if name not in kept])
