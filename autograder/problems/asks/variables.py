"""Questions in which the discount or a named number is a variable."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Annotated, Any, Literal

from pydantic import Field, WithJsonSchema

from autograder.documents.content import Text, code, literal, tex
from autograder.problems.asks.base import joined, listed, plural
from autograder.problems.asks.policies import OnPolicy, under
from autograder.problems.given_policy import is_deterministic
from autograder.problems.numbers import read_span
from autograder.problems.problem import find_name
from autograder.problems.setting import AskContext, Posed
from autograder.problems.spec import TypedAmount, TypedName, TypedNames
from autograder.questions import VariableRange
from autograder.questions.algebra import is_constant, symbol
from autograder.questions.policies import chances
from autograder.written.answers import WrittenAnswer

USUAL_SPREAD = 5  # A formula in a reward is tried this far on each side of the reward's own value.


class _Varying(OnPolicy):
    def varying(self, typed: Sequence[str], setting: AskContext) -> tuple[list[str], AskContext]:
        """The names as they are defined, and the setting in which they are variables."""
        from reference.rational import variables

        known = dict.fromkeys([*setting.numbers.names, "gamma"])
        place = setting.place.at("of")
        names = list(
            dict.fromkeys(
                find_name(name.replace("γ", "gamma"), known, "named number", place) for name in typed
            )
        )
        return names, replace(setting, changed={**setting.changed, **variables(names)})

    def span(
        self, name: str, typed: str | None, varied: AskContext, policy: Mapping[str, Any] = {}
    ) -> VariableRange | None:
        """None where there is no natural range."""
        outcomes = [
            o for actions in varied.world.transitions.values() for each in actions.values() for o in each
        ]
        shares = [
            varied.gamma,
            *(p for p, _, _ in outcomes),
            *(p for s in policy for p in chances(policy, s).values()),
        ]
        is_share = any(_depends(x, name) for x in shares)
        if not is_share and not any(_depends(r, name) for _, _, r in outcomes):
            raise varied.place.at("of").error(f"nothing in the problem depends on {name!r}. Use it there.")
        if typed is None:
            return VariableRange(Fraction(0), Fraction(1)) if is_share else None
        low, high = read_span(typed, varied.place.at("within"))
        if name == "gamma" and not 0 <= low < high <= 1:
            raise varied.place.at("within").error("gamma must be from 0 to 1.")
        return VariableRange(low, high)

    def final(self, answer: WrittenAnswer, setting: AskContext) -> WrittenAnswer:
        return answer


def _depends(x: Any, name: str) -> bool:
    return not is_constant(x) and any(
        powers[x.names.index(name)] for powers in (*x.numerator, *x.denominator)
    )


def _between(name: str, span: VariableRange) -> Text:
    return f"${symbol(name)}$ between ${tex(span.low)}$ and ${tex(span.high)}$"


class Threshold(_Varying):
    """The values of gamma, or of a named number, for which an action or a whole policy is optimal."""

    ask: Literal["threshold"]
    of: TypedName = "gamma"
    """gamma, or a name from `numbers`."""
    within: TypedAmount | None = None
    """The range to consider, such as -5..0. For gamma or a probability it is 0..1 by default."""
    state: TypedName | None = None
    action: TypedName | None = None
    """It is to be optimal in `state`, or in each of `states`. Or give a `policy`."""

    def varied_names(self) -> Iterable[str]:
        return [*super().varied_names(), self.of]

    def pose(self, setting: AskContext) -> Posed:
        from autograder.questions.thresholds import optimal_range

        [name], varied = self.varying([self.of], setting)
        if (span := self.span(name, self.within, varied)) is None:
            raise setting.place.error(f"say which values of {name} to consider, as in 'within: -5..0'.")
        actions, shown = self._actions(varied), []
        if self.action is None:
            shown = self.shown(self.given(varied), varied)
            claim = (
                r"is the policy $\pi$ optimal in "
                f"{listed(actions) if self.states or self.state else 'every state'}"
            )
        else:
            claim = f"is the action {literal(next(iter(actions.values())))} optimal in {listed(actions)}"
        worked = optimal_range(
            varied.problem.P, varied.gamma, name, span, actions, self.places, setting.stated([name])
        )
        prompt = (
            f"For which values of {_between(name, span)} {claim}? Give a condition on {code(name)}, "
            "or `always` "
            "or `never`. An end may be included or not, and rounded to "
            f"{plural(self.places, 'place')}."
        )
        # Only an answer that has an end can be reversed.
        return Posed([prompt, *shown], worked, is_trivial=not worked.answer.wrong)

    def _actions(self, setting: AskContext) -> dict[str, str]:
        live, T = self.live(setting), setting.world.transitions
        states = [setting.live_state(self.state, live, "state")] if self.state else self.chosen(live, setting)
        if self.action is not None and states and not self.policy:
            return {s: setting.action(self.action, s, T[s], "action") for s in states}
        if self.action is not None or not self.policy:
            raise setting.place.error(
                "say what is to be optimal: a 'state' and an 'action', or else a 'policy'."
            )
        policy = self.given(setting)
        if not is_deterministic(policy):
            raise setting.place.at("policy").error("give one action for each state.")
        return {s: next(iter(chances(policy, s))) for s in states or live}


class ValueFormula(_Varying):
    """A policy's value, or the optimal one, as a formula in gamma or in named numbers."""

    ask: Literal["value_formula"]
    of: TypedNames = Field(default=["gamma"], min_length=1, max_length=4)
    """gamma, or names from `numbers`."""
    within: Annotated[
        dict[TypedName, TypedAmount] | TypedAmount | None, WithJsonSchema({"type": ["string", "object"]})
    ] = None
    """The range on which the formula holds, or one for each name."""

    def varied_names(self) -> Iterable[str]:
        return [*super().varied_names(), *self.of]

    def pose(self, setting: AskContext) -> Posed:
        from autograder.questions.thresholds import value_formulas

        names, varied = self.varying(self.of, setting)
        asked, policy = self.asked(varied), self.given(varied) if self.policy else None
        within = self.within if isinstance(self.within, dict) else dict.fromkeys(names, self.within)
        typed = {
            find_name(name, names, "variable", setting.place.at("within")): text
            for name, text in within.items()
        }
        spans = {
            name: self.span(name, typed.get(name), varied, policy or {}) or _around(name, setting)
            for name in names
        }
        worked = value_formulas(
            varied.problem.P, varied.gamma, spans, policy, asked, self.places, setting.stated(names)
        )
        shown = self.shown(policy, varied) if policy else []
        is_optimal = policy is None and any(len(actions) > 1 for actions in varied.world.transitions.values())
        value = "the optimal value $V^*(s)$" if is_optimal else r"$V^\pi(s)$" if shown else "$V(s)$"
        ranges = [_between(name, spans[name]) for name in names if typed.get(name) or is_optimal]
        prompt = (
            f"Give {value}{self.scope(asked, ' of each state')}{under(shown)}, as a formula in "
            f"{joined(map(code, names))}{', for ' if ranges else ''}{' and '.join(ranges)}."
        )
        return Posed([prompt, *shown], worked)


def _around(name: str, setting: AskContext) -> VariableRange:
    middle = setting.numbers.value(name)
    return VariableRange(middle - USUAL_SPREAD, middle + USUAL_SPREAD)


KINDS = (Threshold, ValueFormula)
