"""Running a caller on right helpers, in place of the student's faulty ones. This runs in their process.

No solution is here. A stand-in for a helper only looks up answers that the judge has sent. At a question with
no answer yet the call ends, and the judge makes it again with that answer too.
"""

from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack, suppress
from functools import partial
from typing import Any

# From the student's module, the case and a way to ask: each attribute to replace, as (owner, name, value).
StandIn = Callable[[Any, Mapping[str, Any], Callable[..., Any]], Iterable[tuple[Any, str, Any]]]
LentAnswers = Mapping[str, Mapping[str, Any]]  # For each helper, by the text of the question.


class Keys:
    LENT = "mdpgrade: lent"  # Of the answers, which follow a case's arguments.
    WANTED = "mdpgrade: wanted"  # Of a question, which comes back in place of a result.


class _Unanswered(BaseException):
    pass


def borrowing(
    attempt: Callable[[], Any],
    module: Any,
    case: Mapping[str, Any],
    stand_ins: Mapping[str, StandIn],
    answers: LentAnswers,
) -> Any:
    from autograder.sandbox.worker.chance import reseed

    wanted: list[Any] = []

    def ask(helper: str, *question: Any) -> Any:
        text = repr(question)
        if text not in answers[helper]:
            wanted.append([helper, text, question])
            raise _Unanswered
        return answers[helper][text]

    reseed(repr(case).encode())  # Each time the call is made it must ask the same questions.
    with ExitStack() as stack:
        for helper in answers:
            for owner, name, value in stand_ins[helper](module, case, partial(ask, helper)):
                stack.callback(setattr, owner, name, getattr(owner, name))
                setattr(owner, name, value)
        with suppress(_Unanswered):
            result = attempt()
    return {Keys.WANTED: wanted[0]} if wanted else result
