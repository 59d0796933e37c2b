"""Filling in a page. Whatever a template prints is escaped, and only our own script may run."""

import base64
import hashlib
from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from autograder.base.text import plain
from autograder.regrade.wording import before_and_after, counted, verdict_in_words
from autograder.report.summary import points
from reference.mistakes.catalogue import MISTAKES


def render(template: str, script: str = "", **values: object) -> bytes:
    source = _asset(script) if script else ""
    digest = base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
    page = _environment().get_template(template).render(script=Markup(source), script_digest=digest, **values)
    return page.encode()


def _asset(name: str) -> str:
    return (files(__package__) / "assets" / name).read_text("utf-8")


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__, "assets"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: plain(value) if type(value) is str else value,
    )
    environment.filters |= {
        "number": points,
        "counted": counted,
        "share": _share,
        "before_and_after": before_and_after,
        "verdict": verdict_in_words,
        "what": lambda name: MISTAKES[name].what if name in MISTAKES else "",
    }
    return environment


def _share(count: int, whole: int) -> str:
    """Never 0% for someone, or 100% for not everyone."""
    percent = 100 * count / max(whole, 1)
    if 0 < percent < 1:
        return "<1%"
    return ">99%" if 99 < percent < 100 else f"{percent:.0f}%"
