"""Questions that update the weights of features, or the preferences of a policy."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Literal

from pydantic import Field

from autograder import questions
from autograder.documents import content
from autograder.documents.content import Text, literal, tex
from autograder.problems.asks.base import MAX_STEPS, Asked
from autograder.problems.asks.samples import Sampled
from autograder.problems.problem import find_name
from autograder.problems.setting import AskContext, Posed
from autograder.problems.spec import StartingRows, TypedAmount, TypedName
from autograder.written.answers import WrittenAnswer
from reference.types import Features


def _vector(typed: Mapping[str, str], names: Iterable[str], setting: AskContext, *steps: str) -> Features:
    found = dict.fromkeys(names, Fraction(0))
    for name, text in typed.items():
        feature = find_name(name, found, "weight", setting.place.at(*steps, name))
        found[feature] = setting.number(text, f"{feature} of {' '.join(steps)}", *steps, name)
    return found


def _table(rows: Mapping[Text, Features]) -> content.Tabular:
    names = next(iter(rows.values()))
    body = [[heading, *(f"${tex(x)}$" for x in row.values())] for heading, row in rows.items()]
    return content.Tabular(["", *map(literal, names)], body)


class FeatureUpdate(Asked):
    """One Q-learning update of the weights of linear features."""

    ask: Literal["feature_update"]
    alpha: TypedAmount
    weights: dict[TypedName, TypedAmount] = Field(min_length=1, max_length=MAX_STEPS)
    features: dict[TypedName, TypedAmount]
    """Of the state and the action that was taken. An absent feature is 0."""
    reward: TypedAmount
    next_features: dict[TypedName, dict[TypedName, TypedAmount]] = Field(
        default_factory=dict, max_length=MAX_STEPS
    )
    """For each action in the next state. Leave it out if the episode ends."""

    def pose(self, setting: AskContext) -> Posed:
        w = _vector(self.weights, self.weights, setting, "weights")
        f = _vector(self.features, w, setting, "features")
        following = {
            a: _vector(typed, w, setting, "next_features", a) for a, typed in self.next_features.items()
        }
        r, alpha = setting.number(self.reward, "the reward", "reward"), setting.share(self.alpha, "alpha")
        rows = {"$w$": w, "$f(s,a)$": f} | {
            f"$f(s', {content.tex_name(a)})$": x for a, x in following.items()
        }
        prompt = (
            rf"Let $Q(s,a) = \sum_i w_i f_i(s,a)$. The agent takes $a$ in $s$, receives ${tex(r)}$, and "
            + ("reaches $s'$. " if following else "the episode ends. ")
            + rf"Make one Q-learning update with $\alpha = {tex(alpha)}$. "
            "Give the difference (the target less $Q(s,a)$) and each new weight."
        )
        nexts = list(following.values())
        worked = questions.feature_update(w, f, r, nexts, not nexts, alpha, setting.gamma, self.places)
        return Posed([prompt, _table(rows)], worked)


class _ByStep(Sampled):
    """Its answer has a row for each sample, so there are no states to choose from."""

    alpha: TypedAmount

    def check_no_states(self, setting: AskContext) -> None:
        if self.states:
            raise setting.place.at("states").error(
                f"{self.ask} is answered by step, not by state. Remove this."
            )

    def final(self, answer: WrittenAnswer, setting: AskContext) -> WrittenAnswer:
        return answer


class LinearTD(_ByStep):
    """The error and the weights after each step of semi-gradient TD(0)."""

    ask: Literal["linear_td"]
    weights: dict[TypedName, TypedAmount] = Field(min_length=1, max_length=MAX_STEPS)
    features: dict[TypedName, dict[TypedName, TypedAmount]]
    """Of each state that is not terminal. An absent feature is 0."""

    def further_names(self) -> tuple[Iterable[str], Iterable[str]]:
        return self.features, ()

    def pose(self, setting: AskContext) -> Posed:
        self.check_no_states(setting)
        seen, w = self.experience(setting), _vector(self.weights, self.weights, setting, "weights")
        x = {
            setting.live_state(s, seen.live, "features", s): _vector(typed, w, setting, "features", s)
            for s, typed in self.features.items()
        }
        if missing := [s for s in seen.met if s not in x]:
            raise setting.place.at("features").error(
                f"{missing[0]!r} has no features. Give them, or make it terminal."
            )
        alpha = setting.share(self.alpha, "alpha")
        prompt = (
            r"Let $V(s) = \sum_i w_i x_i(s)$. Make one semi-gradient TD(0) update for each sample, with "
            rf"$\alpha = {tex(alpha)}$. Give each step's TD error $\delta$, and the weights after it."
        )
        table = _table({"$w$": w} | {f"$x({content.tex_name(s)})$": x[s] for s in seen.met})
        worked = questions.linear_td_updates(w, x, seen.samples, alpha, setting.gamma, self.places)
        return Posed([prompt, table, *seen.shown()], worked)


class Reinforce(_ByStep):
    """The return and the new preferences at each step of one episode of REINFORCE."""

    ask: Literal["reinforce"]
    theta: StartingRows = Field(default_factory=dict)
    """The preferences at the start, by state and action. The others are 0."""

    def further_names(self) -> tuple[Iterable[str], Iterable[str]]:
        return self.theta, [a for row in self.theta.values() for a in row]

    def pose(self, setting: AskContext) -> Posed:
        self.check_no_states(setting)
        seen = self.experience(setting)
        seen.check_episodes()
        if len(seen.episodes) > 1:
            raise seen.places[len(seen.episodes[0])].error("a second episode starts here. Give one.")
        whole, alpha = (
            setting.action_values(self.theta, seen.legal, "theta"),
            setting.share(self.alpha, "alpha"),
        )
        theta = {s: whole[s] for s in seen.visited}
        prompt = (
            "The policy is a softmax of these preferences. "
            "Make one REINFORCE update for each step in order, with "
            rf"$\alpha = {tex(alpha)}$, scaling that of step $t + 1$ by $\gamma^t$. "
            "Give each step's return $G$, "
            "and the preferences of its state after the update."
        )
        worked = questions.reinforce_updates(theta, seen.samples, alpha, setting.gamma, self.places)
        return Posed([prompt, questions.q_table(theta, r"$\theta(s,a)$"), *seen.shown()], worked)


KINDS = (FeatureUpdate, LinearTD, Reinforce)
