"""A policy as an instructor types it, and as a prompt shows it."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Annotated, Any

from pydantic import BeforeValidator, Discriminator, Tag, WithJsonSchema

from autograder.documents import content
from autograder.documents.content import Block, Text, literal
from autograder.problems.describe import drawing
from autograder.problems.distributions import distribution
from autograder.problems.problem import Dynamics
from autograder.problems.setting import AskContext
from autograder.problems.spec import OTHERWISE, TypedAmount, TypedName, everywhere
from autograder.questions.algebra import formula_tex, formula_text
from autograder.questions.policies import chances
from autograder.questions.whiteboard import all_actions

UNIFORM = "uniform"
MOST_STATES_ACROSS = 12
Legal = Mapping[str, Sequence[str]]  # Each state's actions.


_Behaviour = Annotated[
    Annotated[TypedName, Tag("one")] | Annotated[dict[TypedName, TypedAmount], Tag("several")],
    Discriminator(lambda given: "several" if isinstance(given, dict) else "one"),
]
PolicySpec = Annotated[
    dict[TypedName, _Behaviour],
    BeforeValidator(everywhere),
    WithJsonSchema({"type": ["object", "string", "number", "boolean"]}),
]


def read_policy(
    typed: Mapping[str, Any], legal: Legal, setting: AskContext, key: str = "policy"
) -> dict[str, Any]:
    """For each state an action, or several with their chances. A state with one action needs no entry."""
    live = [s for s in legal if legal[s]]
    names = {
        setting.live_state(name, live, key, name): name
        for name in typed
        if name != OTHERWISE or name in legal
    }
    policy = {}
    for s in live:
        if s not in names and len(legal[s]) == 1:
            policy[s] = next(iter(legal[s]))
        elif (name := names.get(s, OTHERWISE)) in typed:
            policy[s] = _behaviour(typed[name], s, legal[s], setting, key, name)
        else:
            raise setting.place.at(key).error(
                f"the policy has no action for {s!r}. Add one, or add 'otherwise: ACTION'."
            )
    return policy


def _behaviour(typed: Any, s: str, actions: Sequence[str], setting: AskContext, key: str, name: str) -> Any:
    if isinstance(typed, str):
        if typed.lower() == UNIFORM and typed not in actions:
            return dict.fromkeys(actions, Fraction(1, len(actions)))
        return setting.action(typed, s, actions, key, name)
    place = setting.place.at(key, name)
    rest = next((i for i, text in enumerate(typed.values()) if text.lower() == "rest"), None)
    shares = [
        Fraction(0)
        if i == rest
        else setting.numbers.share(
            text, f"the {key}'s chance of {a} in {name} in question {setting.label}", place
        )
        for i, (a, text) in enumerate(typed.items())
    ]
    if (found := distribution(shares, rest)) is None:
        raise place.error(f"the chances of the actions in {s!r} sum to {formula_text(sum(shares))}, not 1.")
    return {setting.action(a, s, actions, key, name): p for a, p in zip(typed, found)}


def is_deterministic(policy: Mapping[str, Any]) -> bool:
    return all(len(chances(policy, s)) == 1 for s in policy)


def shown_policy(
    policy: Mapping[str, Any], legal: Legal, symbol: str, world: Dynamics | None = None
) -> list[Block]:
    """Nothing, if no state offers a choice."""
    taken = {s: chances(policy, s) for s in policy if len(legal[s]) > 1}
    if not taken:
        return []
    if all(row == dict.fromkeys(legal[s], Fraction(1, len(legal[s]))) for s, row in taken.items()):
        return [f"In each state, ${symbol}$ picks each action with the same probability."]
    if is_deterministic(policy) and world and world.rules:
        return [drawing(world, None, {s: list(row) for s, row in taken.items()}, f"${symbol}$")]
    if len(taken) > MOST_STATES_ACROSS:
        return [content.Items(_by_behaviour(taken, legal, symbol))]
    if is_deterministic(policy):
        actions = [literal(a) for s in policy for a in chances(policy, s)]
        return [content.Tabular(["$s$", *map(literal, policy)], [[f"${symbol}(s)$", *actions]])]
    actions = all_actions({s: legal[s] for s in taken})
    rows = [
        [literal(s), *(f"${formula_tex(row.get(a, 0))}$" if a in legal[s] else "–" for a in actions)]
        for s, row in taken.items()
    ]
    return [content.Tabular([rf"${symbol}(a \mid s)$", *map(literal, actions)], rows)]


def _by_behaviour(taken: Mapping[str, Mapping[str, Any]], legal: Legal, symbol: str) -> list[Text]:
    """A sentence for each way of acting, with the commonest last."""
    groups: dict[Text, list[str]] = {}
    for s, row in taken.items():
        way = ", ".join(f"{literal(a)} with probability ${formula_tex(p)}$" for a, p in row.items())
        if len(row) == 1:
            way = literal(next(iter(row)))
        elif row == dict.fromkeys(legal[s], Fraction(1, len(legal[s]))):
            way = "each action with the same probability"
        groups.setdefault(way, []).append(s)
    *named, commonest = sorted(groups, key=lambda way: len(groups[way]))
    return [
        *(f"In {', '.join(map(literal, groups[way]))}, ${symbol}$ takes {way}." for way in named),
        f"In every {'other ' if named else ''}state with a choice, ${symbol}$ takes {commonest}.",
    ]
