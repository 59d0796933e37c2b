"""Errors in a student's words: their own lines only, and a hint where the cause is not in their logic."""

import errno
import re
import sys
from collections.abc import Mapping, Sequence
from types import CodeType

from autograder.sandbox.worker.confine import FILE_MEGABYTES
from autograder.sandbox.worker.source import SourceFile

Frames = Sequence[tuple[CodeType, int | None]]

_PYTHON = f"Python {sys.version_info.major}.{sys.version_info.minor}"
_SHOWN_FRAMES = 4
_PYTHON_2_LINE = (
    r"""^\s*(print\s+[^\s(=]|exec\s+["'\w]|except\s+[\w.]+\s*,\s*\w+\s*:|raise\s+\w+\s*,)|<>|lambda\s*\("""
)
_REMOVED_FROM_NUMPY = "str|long|complex|asscalar"
_HINTS = {
    r"'(xrange|raw_input|unicode|basestring|long|iteritems|itervalues|iterkeys|has_key|maxint)'": (
        f"This is a version problem: that name is from Python 2, and the grader runs {_PYTHON}."
    ),
    r"'dict_(keys|values|items)' object is not subscriptable": (
        "That worked in Python 2. In Python 3, wrap the keys, values or items in list()."
    ),
    rf"module 'numpy' has no attribute '({_REMOVED_FROM_NUMPY})'|removed in the NumPy": (
        "This is a version problem: numpy has removed that name. Its own message says what to use."
    ),
    r"^ModuleNotFoundError": (
        "The grader has the standard library, numpy, any packages that the assignment names, "
        "and the files that you upload."
    ),
    r"^EOFError: EOF when reading": "Nobody types at the grader, so input() cannot be answered.",
    r"^RecursionError": "The recursion never reached a base case, or went too deep.",
    rf"^PermissionError|^OSError: \[Errno {errno.ENOSYS}\]": (
        "The grader does not allow new processes, the network, or files outside your own folder."
    ),
    rf"^OSError: \[Errno {errno.EFBIG}\]": f"The grader allows {FILE_MEGABYTES} MB for one file on disk.",
}


def frames_of(error: BaseException) -> Frames:
    frames, link = [], error.__traceback__
    while link:
        frames.append((link.tb_frame.f_code, link.tb_lineno))
        link = link.tb_next
    return frames


def student_lines(frames: Frames, sources: Mapping[str, SourceFile]) -> str:
    places = dict.fromkeys((code, line) for code, line in frames if code.co_filename in sources and line)
    shown = []
    for code, line in list(places)[-_SHOWN_FRAMES:]:
        source = sources[code.co_filename]
        shown.append(f"  {source.place(line or 0)}, in {code.co_name}\n    {source.line(line or 0)}")
    return "\n".join(shown)


def summary(error: BaseException) -> str:
    """The exception's type and first line, then any hint."""
    try:
        message = str(error)[:300].partition("\n")[0]
    except Exception:
        message = ""
    text = type(error).__name__ + (f": {message}" if message else "")
    hints = (hint for pattern, hint in _HINTS.items() if re.search(pattern, text))
    return f"{text}\n{next(hints, '')}".rstrip()


def exception(error: BaseException, sources: Mapping[str, SourceFile]) -> str:
    lines = student_lines(frames_of(error), sources), summary(error), _pair_as_index(error, sources)
    return "\n".join(filter(None, lines))


def _pair_as_index(error: BaseException, sources: Mapping[str, SourceFile]) -> str:
    """numpy has the same words for every index of the wrong type, so we look at the line's variables."""
    link = error.__traceback__
    while link and link.tb_next:
        link = link.tb_next
    source = sources.get(link.tb_frame.f_code.co_filename) if link else None
    if not link or not source or type(error) is not IndexError:
        return ""
    for name in re.findall(r"\w+", source.line(link.tb_lineno or 0)):
        value = link.tb_frame.f_locals.get(name)
        if type(value) is tuple and list(map(type, value)) == [int, dict]:
            return f"{name} holds the whole pair (state, info) that reset gives."
    return ""


def unreadable(source: SourceFile, error: Exception) -> str:
    """Why a file does not compile, and what to do."""
    if not source.is_text() or "unicode error) 'utf-8'" in str(error):
        return f"{source.name} is not UTF-8 text. Save it as plain text in UTF-8, and upload it again."
    if not isinstance(error, SyntaxError):
        return f"{source.name} is too large or too deeply nested for Python to compile. Simplify it."
    line = source.line(error.lineno or 0)
    found = f"{source.place(error.lineno or 1)}: {type(error).__name__}: {error.msg}\n    {line}\n"
    if re.search(_PYTHON_2_LINE, line):
        return f"{found}This looks like Python 2, but we run {_PYTHON}. Convert it, and upload it again."
    return f"{found}{_PYTHON} cannot run a file with a syntax error. Fix that line, and upload it again."
