"""Which parts of a loop's result report its episodes' rewards or lengths."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from autograder.solution.entry import ACCOUNTS, IGNORED, Declared

MOST_FIELDS = 6


def _word_for(value: Any, holds: Callable[[str], bool]) -> str:
    """It may be one account, or a record of several."""

    def between(before: str, after: str) -> str:
        return next((account for account in ACCOUNTS if holds(before + account + after)), IGNORED)

    if isinstance(value, dict) and len(value) <= MOST_FIELDS:
        names = [key for key in value if str(key).isidentifier()]
        found = {name: between("{" + name + "=", "}") for name in names}
        fields = [f"{name}={word}" for name, word in found.items() if word != IGNORED]
        return f"{{{', '.join(fields)}}}" if fields else IGNORED
    if isinstance(value, tuple) and len(value) <= MOST_FIELDS:
        words = [between("(" + f"{IGNORED}, " * place, ")") for place in range(len(value))]
        return f"({', '.join(words)})" if set(words) - {IGNORED} else IGNORED
    return between("", "")


def _with_word(declared: Declared, key: int | str | None, word: str) -> Declared:
    if isinstance(declared.returns, Mapping):
        return declared._replace(returns={**declared.returns, str(key): word})
    words = [word if place == key else each for place, each in declared.parts()]
    return declared._replace(returns=word if key is None else words)


def with_accounts(declared: Declared, result: Any, is_right: Callable[[Declared], bool]) -> Declared:
    """`result` is what the solution returned in one run."""

    def holds(declared: Declared, key: int | str | None, word: str) -> bool:
        return is_right(_with_word(declared, key, word))

    judged = dict(declared.results())
    parts: Mapping[Any, Any]
    if isinstance(declared.returns, str) or result is None:
        parts = {None: result}
    else:
        parts = result if isinstance(result, dict) else dict(enumerate(result))
    for key, value in parts.items():
        if key not in judged and value is not None:
            word = _word_for(value, partial(holds, declared, key))
            declared = declared if word == IGNORED else _with_word(declared, key, word)
    return declared
