"""How a function is typed into answers.yaml, by a student who uploads no solution.py."""

import ast
import re
import warnings

from autograder.base.yaml_text import YamlNode
from autograder.written.expressions.tree import Unreadable
from autograder.written.reading.kind import Control, Kind
from autograder.written.reading.model import Reading, StoredForm, require

MAX_CODE = 20_000


def _read(form: StoredForm, typed: YamlNode) -> Reading:
    code = typed.text or ""
    require(len(code) <= MAX_CODE, f"it is longer than {MAX_CODE:,} characters")
    defined = re.search(rf"^def {re.escape(form['name'])}\b.*\n", code, re.MULTILINE)
    require(defined, f"write | after the colon, and the lines of def {form['name']}(...) indented below it")
    try:  # All the functions go into one file, where one syntax error would cost them all.
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise Unreadable(f"it is not valid Python: {error}") from None
    return Reading(code, f"Python code that defines {form['name']}, used only if you upload no solution.py")


def _expected(form: StoredForm) -> list[str]:
    return [f"Write {form['name']}({', '.join(form['parameters'])}) in solution.py, and leave this blank."]


def _control(form: StoredForm) -> Control:
    return {
        "type": "code",
        "hint": f"Write {form['name']} in solution.py. Use this box only if you upload none.",
    }


KIND = Kind(_read, _expected, _control)
