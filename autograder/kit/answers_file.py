"""answers.yaml as the form's page sees it: its text, which version that is, and how each part is read."""

import re
import textwrap
import threading
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path
from typing import Any

from autograder.base.errors import UsageError
from autograder.base.files import write_atomically
from autograder.base.text import clip, plain
from autograder.base.yaml_text import decode
from autograder.documents.formula.parser import parse
from autograder.documents.formula.to_mathml import to_mathml
from autograder.documents.markup import MarkupError
from autograder.written.expressions.latex import latex_terms
from autograder.written.expressions.tree import Expression
from autograder.written.reading import read_answers
from autograder.written.reading.file import MAX_BYTES
from autograder.written.reading.model import Reading, StoredForm

_MAX_SHOWN = 20_000
_MAX_PROBLEMS = 8


class AnswersFile:
    def __init__(self, path: Path, forms: Mapping[str, StoredForm]) -> None:
        self.path, self.forms = path.resolve(), forms
        self._lock = threading.Lock()

    def sync(self, version: str | None, text: str | None) -> dict[str, Any]:
        """Writes `text` only over the version that the page last saw. Otherwise it gets the newer."""
        with self._lock:
            content = self._content()
            if version != _version(content):
                return {"version": _version(content), "text": decode(content), **self._readings(content)}
            if text is None:
                return {"version": version}
            self._replace(content, content := text.encode(errors="replace"))
            return {"version": _version(content), **self._readings(content)}

    def _content(self) -> bytes:
        try:
            with self.path.open("rb") as file:
                return _within_limit(file.read(MAX_BYTES + 1))
        except FileNotFoundError:
            return b""

    def _replace(self, old: bytes, new: bytes) -> None:
        _within_limit(new)
        if "\ufffd" in decode(old) and "\ufffd".encode() not in old:  # The page could not show some letter.
            write_atomically(self.path.with_name(f"original-{_version(old)[:6]}.bak"), old)
        write_atomically(self.path, new)

    def _readings(self, content: bytes) -> dict[str, Any]:
        answers = read_answers(content, self.forms)
        return {
            "readings": {name: _reading(part.answer) for name, part in answers.parts.items()},
            "notes": [plain(f"answers.yaml: {problem}") for problem in answers.problems],
        }


def _within_limit(content: bytes) -> bytes:
    if len(content) > MAX_BYTES:
        raise UsageError(f"it is larger than {MAX_BYTES // 1000} kB, which the grader does not read.")
    return content


def _version(content: bytes) -> str:
    return sha256(content).hexdigest()


def _reading(reading: Reading) -> dict[str, Any]:
    """On the page a problem stands under its control, so it needs no line."""
    shown = "" if reading.value is None else textwrap.dedent(reading.shown).strip()
    problems = [re.sub(r"^line \d+: c", "C", each) for each in reading.problems[:_MAX_PROBLEMS]]
    return {
        "shown": plain(clip(shown, _MAX_SHOWN)),
        "problems": [plain(re.sub(r"^line \d+: ", "", each)) for each in problems],
        "formulas": [[place, math] for place, formula in reading.formulas if (math := _typeset(formula))],
    }


def _typeset(formula: Expression) -> str:
    try:
        return "<wbr>".join(f"<math>{to_mathml(parse(term, True))}</math>" for term in latex_terms(formula))
    except MarkupError:  # Nested too deeply to set. The page shows it as text.
        return ""
