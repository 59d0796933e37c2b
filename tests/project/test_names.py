"""One meaning for one name."""

import ast
import re
from collections import defaultdict

from tests.sandbox.helpers import REPOSITORY

OTHERS_NAMES = {"styles", "stand_ins", "support.py"}  # These play a student's file or a course's.


def types_defined(source):
    for statement in ast.parse(source).body:
        match statement:
            case ast.ClassDef(name=name) if not name.startswith("_"):
                yield name
            case ast.Assign(value=ast.Call(func=ast.Name(id="TypeVar"))):
                pass
            case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
                if re.match("[A-Z][a-z]", name):
                    yield name


def test_no_two_types_share_a_name():
    places = defaultdict(list)
    for path in [*REPOSITORY.glob("autograder/**/*.py"), *REPOSITORY.glob("reference/**/*.py")]:
        if OTHERS_NAMES.isdisjoint(path.parts):
            for name in types_defined(path.read_text(encoding="utf-8")):
                places[name].append(path.relative_to(REPOSITORY).as_posix())
    assert "Suite" in places
    assert {name: paths for name, paths in places.items() if len(paths) > 1} == {}
