"""From an entry of assignment.yaml to a graded function: its algorithm, its fair cases and its call."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import Any

from autograder.authoring.code import (
    Algorithm,
    Draw,
    Function,
    Role,
    Setting,
    Theme,
    friendly,
    properties,
    roles,
    worded,
)
from autograder.base.yaml_model import suggestion
from autograder.code.calling.objects import SUCCESS
from autograder.code.declaring.names import Name, exactly
from autograder.code.declaring.themes import Rewards
from autograder.solution import demanding
from autograder.solution.assuming import assumed
from autograder.solution.call_writing import CallWriter
from autograder.solution.containers import retries
from autograder.solution.entry import EXACT, OWN_ALGORITHM, UNGRADED, BadEntry, Declared, YamlPlace, own_name
from autograder.solution.loops import BUILT_IN, LENIENCIES, accepting, with_built_in
from autograder.solution.notation import (
    ENVIRONMENTS,
    LEFT_OUT,
    ONE_OPTION,
    OWN,
    UNKNOWN,
    Argument,
    BadNotation,
    read_argument,
)
from autograder.solution.teaching import teaching_for
from autograder.solution.variants import Variant, known_roles, variants

STEPPED = {"environment", "episode_count"}  # We supply these, to an agent that we step.
LEAST_GAMMA = Fraction(1, 2)
_PRIZE = 640
_MAY_BE_ABSENT = {"done"}  # A terminal's values are then 0, which comes to the same.


def _playing_a_model(environment: Argument) -> Argument:
    """So that its states and actions are those of the other arguments, such as a policy."""
    truncates = "step_values" not in environment.expression
    expression = environment.expression.replace("world", f"world_of(model, {truncates})")
    return Argument(expression, ("model",), ("transitions", "rewards"), True)


def arguments_of(declared: Declared) -> dict[YamlPlace, Argument]:
    found = {}
    for place, text in declared.lines():
        try:
            if text != LEFT_OUT:
                found[place] = read_argument(text)
        except BadNotation as error:
            raise BadEntry(place, f"{place[-1]}: {error}") from None
        if declared.algorithm == OWN_ALGORITHM and text in ENVIRONMENTS:
            found[place] = _playing_a_model(found[place])
        if declared.algorithm != OWN_ALGORITHM and f"step {SUCCESS}" in getattr(
            found.get(place), "tells", ()
        ):
            raise BadEntry(place, f"{SUCCESS} is only for `algorithm: own`.")
        if declared.named and place in found and found[place].numbered:
            raise BadEntry(place, f"{text!r} needs numbered states. Remove `states: named`.")
    return found


def needed_roles(variant: Variant) -> set[str]:
    return set(variant.algorithm.roles) - _MAY_BE_ABSENT - set(variant.unasked)


def roles_given(variant: Variant, arguments: Sequence[Argument]) -> set[str]:
    given = {role for argument in arguments for role in argument.roles}
    if given & variant.derived.keys():
        stood_for = {word for text in variant.derived.values() for word in re.findall(r"\w+", text)}
        given = given - variant.derived.keys() | stood_for & set(variant.algorithm.roles)
    return given


def variant_of(declared: Declared, arguments: Sequence[Argument]) -> Variant:
    family = [variant for variant in variants() if variant.family == declared.algorithm]
    if not family:
        names = dict.fromkeys([*(variant.family for variant in variants()), OWN_ALGORITHM])
        raise BadEntry(
            ("algorithm",),
            f"there is no algorithm {declared.algorithm!r}. {suggestion(declared.algorithm, names)}",
        )
    results = sorted([word for _, word in declared.results()] + list(declared.changes.values()))
    giving = [variant for variant in family if sorted(variant.results) == results]
    if not giving:
        offers = " or ".join(dict.fromkeys(", ".join(variant.results) for variant in family))
        raise BadEntry(
            ("returns",), f"{declared.algorithm} gives {offers}. Say so under `returns` or `changes`."
        )
    for variant in giving:
        given = (
            roles_given(variant, arguments) | declared.fixed.keys() | (STEPPED if declared.steps else set())
        )
        if needed_roles(variant) <= given <= set(variant.algorithm.roles):
            return variant
    wanted = ", ".join(giving[0].algorithm.roles)
    raise BadEntry(
        ("arguments",),
        f"{declared.algorithm} takes {wanted}. Give each as an argument or under `fixed`, and no other role.",
    )


def fixed_value(role: str, text: str) -> Any:
    try:
        if role not in known_roles():
            raise BadNotation(f"there is no role {role!r}. {suggestion(role, known_roles())}")
        argument = read_argument(text)
        if argument.roles or argument.draw or not re.fullmatch(r"[-\d.e]+|True|False", argument.expression):
            raise BadNotation("give one number, or true or false.")
    except BadNotation as error:
        raise BadEntry(("fixed", role), str(error)) from None
    value = eval(argument.expression)
    return Fraction(str(value)) if known_roles()[role].annotation == "float" else exactly(value)


def _first_episode(role: Role, draw: Draw) -> Any:
    return [max(role.draw(draw), key=len)]


def _first_option(role: Role, draw: Draw) -> Any:
    return role.draw(draw)[:1] or [roles.FEATURES.draw(draw)]


def _partly_unseen(role: Role, draw: Draw) -> Any:
    Q = role.draw(draw)
    return {s: {a: Fraction(0) if draw.one_in(4) else q for a, q in row.items()} for s, row in Q.items()}


def _with_valuable_prizes(role: Role, draw: Draw) -> Any:
    """Where a reward does not depend on the outcome, only its value can make a rare one matter."""
    V = role.draw(draw)
    return {s: v + _PRIZE if v else v for s, v in V.items()} if draw.theme.size == "lottery" else V


def _parameters(
    declared: Declared, given: Mapping[YamlPlace, Argument], usual: Sequence[Role]
) -> dict[str, Role]:
    """Each goes by its role's name, which is how expressions know it."""
    parameters = {role.name: role for role in usual}
    arguments = list(given.values())
    if "episodes" in parameters:
        tells = {told for argument in arguments for told in argument.tells}
        if not tells & {"step s2", "step path", "episodes"}:
            parameters["episodes"] = roles.ENDED_EPISODES
        if any(argument.single for argument in arguments):
            whole = parameters["episodes"]
            parameters["episodes"] = whole._replace(draw=partial(_first_episode, whole))
    if "q_table" in parameters and any(argument.whole for argument in arguments):
        dense = parameters["q_table"]
        parameters["q_table"] = dense._replace(draw=partial(_partly_unseen, dense))
    if "values" in parameters and any(argument.rewards in ("pair", "state") for argument in arguments):
        values = parameters["values"]
        parameters["values"] = values._replace(draw=partial(_with_valuable_prizes, values))
    if any(ONE_OPTION in argument.tells for argument in arguments):
        options = parameters["next_features"]
        parameters["next_features"] = options._replace(draw=partial(_first_option, options))
    for place, argument in given.items():
        if argument.draw and OWN not in argument.expression:
            name = argument.roles[0]
            parameters[name] = parameters[name]._replace(draw=argument.draw, themed=False)
        elif argument.draw:
            parameters[own_name(place)] = Role(own_name(place), argument.draw)
    for name, text in declared.fixed.items():
        value = fixed_value(name, text)  # Cases that converge slowly are wanted with any tolerance.
        parameters[name] = known_roles()[name]._replace(
            draw=partial(_constant, value), themed=name == "tolerance"
        )
    return parameters


def _constant(value: Any, draw: Draw) -> Any:
    return value


def _setting(declared: Declared, given: Mapping[YamlPlace, Argument], algorithm: Algorithm) -> Setting:
    arguments = list(given.values())
    tells = {told for argument in arguments for told in argument.tells}
    limits = {argument.roles[0]: argument.limits for argument in arguments if argument.limits}
    fixed = {name: fixed_value(name, text) for name, text in declared.fixed.items()}
    single = any(argument.single for argument in arguments)
    own = declared.algorithm == OWN_ALGORITHM
    # Many right stopping rules scale tol by (1 - gamma) / gamma, which loosens it where gamma is small.
    ends_unfair = algorithm.iterates and "discount" not in {*limits, *fixed}

    def accepts(case: Mapping[str, Any]) -> bool:
        return (
            all(low <= case[role] <= high for role, (low, high) in limits.items())
            and all(case[role] == value for role, value in fixed.items())
            and not (single and len(case.get("episodes", [()])) != 1)
            and not (own and 0 in (case.get("horizon"), case.get("sweeps")))
            and not (ONE_OPTION in tells and len(case["next_features"]) != 1)
            and not (ends_unfair and not LEAST_GAMMA <= case.get("discount", LEAST_GAMMA) < 1)
        )

    def adapt(theme: Theme) -> Theme | None:
        # Beyond one step, right code may divide by gamma. Nor need it normalise nothing but zeros.
        is_one_step = not own and "reward" in algorithm.roles
        is_unannounced = (theme.gamma == 0 and not is_one_step) or (own and theme.numbers == "zero")
        return None if is_unannounced or (ends_unfair and theme.gamma == 1) else theme

    rewards: Rewards = next((argument.rewards for argument in arguments if argument.rewards), "outcome")
    return Setting(
        arrays=not declared.named,
        modest=True,
        rewards=rewards,
        zero_terminals=not tells & {"done", "step done", "episodes", "episode"},
        names=[worded] if own else [friendly, worded],
        adapt=adapt,
        accepts=accepts,
    )


def _unjudged(*arguments: Any) -> None:
    """In place of a definition, for a function that is none of ours. No known mistake applies to it."""


def _table_for_episodes(draw: Draw) -> Any:
    """With a row for each state that they pass, and every action in each."""
    seen = [step[1].number for episode in draw[roles.EPISODES] for step in episode]
    actions = [Name("action", i) for i in range(max(seen) + draw.between(1, 2))]
    is_zero = {s: s.kind == "terminal" and draw.theme.zero_terminals for s in draw[roles.VALUES]}
    return {s: dict.fromkeys(actions, Fraction(0)) if is_zero[s] else draw.row(actions) for s in is_zero}


def _own_variant(arguments: Sequence[Argument]) -> Variant:
    usual = {name: known_roles()[name] for argument in arguments for name in argument.roles}
    if usual.keys() & {"policy", "stochastic_policy"}:
        usual = {"model": roles.MODEL, **usual}
    if {"episodes", "q_table"} <= usual.keys():
        usual["q_table"] = usual["q_table"]._replace(draw=_table_for_episodes)
    if "counts" in usual:
        usual = {"row": roles.ROW, **usual}
    if usual.keys() & {"environment", "pull"}:
        raise BadEntry(
            ("algorithm",), "a bandit's loop can be judged only as one of our algorithms, by replaying it."
        )
    return Variant(OWN_ALGORITHM, Algorithm(_unjudged, usual, "any", "", renames=False))


def _loop(declared: Declared, given: Mapping[YamlPlace, Argument], algorithm: Algorithm) -> Algorithm:
    """Its cases are whole runs, with numbers that are chosen to go with them."""
    if drawn := next((place for place, argument in given.items() if argument.draw), None):
        raise BadEntry(drawn, "the numbers of a loop cannot be given ranges.")
    if declared.fixed.keys() - BUILT_IN.keys():
        raise BadEntry(("fixed",), f"a loop may have only {' and '.join(BUILT_IN)} built in.")
    fixed = {role: float(fixed_value(role, text)) for role, text in declared.fixed.items()}
    algorithm = with_built_in(algorithm, fixed)
    if unknown := [word for word in declared.accepts if word not in LENIENCIES]:
        raise BadEntry(("accepts",), f"there is no {unknown[0]!r}. {suggestion(unknown[0], LENIENCIES)}")
    if declared.ties and declared.ties != "random":
        raise BadEntry(("ties",), "a loop may break its ties in any way.")
    has_one_flag = declared.steps or any("step_values" in argument.expression for argument in given.values())
    lenient = accepting(algorithm, [*declared.accepts, *(["one-flag"] if has_one_flag else [])])
    by_role = {
        "world" if role.name == "environment" else role.name: role for role in lenient.parameters.values()
    }
    return lenient._replace(parameters=by_role)


def can_reward_terminals(declared: Declared) -> bool:
    arguments = arguments_of(declared).values()
    told = {each for argument in arguments for each in argument.tells}
    gives = {word for _, word in declared.results()}
    by_state = any(argument.rewards == "state" for argument in arguments)
    return declared.named and by_state and not told & {"state", "policy"} and gives <= {"values", EXACT}


def _otherwise(declared: Declared, variant: Variant) -> list[dict[str, str]]:
    others = [declared._replace(arguments={**declared.arguments, **changes}) for changes in retries(declared)]
    return [CallWriter(other, arguments_of(other), variant).variables for other in others]


def compiled(
    declared: Declared, variant: Variant | None = None, trying: bool = False, others: Sequence[Declared] = ()
) -> Function:
    """While `trying`, the result is all that the call returns and changes, whatever `declared` says."""
    if declared.algorithm == UNKNOWN:
        raise BadEntry(
            ("algorithm",), f"fill in this line. To leave the function ungraded, write {UNGRADED}."
        )
    given = arguments_of(declared)
    if declared.returns == UNKNOWN:
        raise BadEntry(
            ("returns",), f"fill in this line, with {EXACT} or another word from docs/solutions.md."
        )
    arguments, is_own = list(given.values()), declared.algorithm == OWN_ALGORITHM
    if declared.terminal_rewards and not can_reward_terminals(declared):
        raise BadEntry(
            ("terminal_rewards",),
            "this needs `states: named` and `reward[s]`, with no state or policy taken or given.",
        )
    if declared.assumes and not is_own:
        raise BadEntry(("assumes",), "this is only for `algorithm: own`. Give an argument a range instead.")
    if declared.random and not is_own:
        raise BadEntry(
            ("random",), "this is only for `algorithm: own`. Ours say for themselves what is random."
        )
    variant = variant or (_own_variant(arguments) if is_own else variant_of(declared, arguments))
    writer = CallWriter(declared, given, variant)
    calls = [
        writer.observing() if trying else writer.call()._replace(otherwise=_otherwise(declared, variant))
    ]
    has_a_table = "q_table" in {*variant.algorithm.roles, *variant.derived}
    if has_a_table and (teaching := teaching_for(declared, others)):
        calls.append(CallWriter(declared, given, variant, teaching).call())
    algorithm = variant.algorithm
    if algorithm.loop:
        return Function(declared.name, _loop(declared, given, algorithm), calls)
    parameters = _parameters(declared, given, list(algorithm.parameters.values()))
    if not is_own and len(parameters) != len(algorithm.parameters):
        raise BadEntry(
            ("arguments",), f"{declared.algorithm} has no use for a drawn argument. Give it one value."
        )
    algorithm = algorithm._replace(parameters=parameters)
    setting = _setting(declared, given, algorithm)
    if declared.assumes:
        is_fair, holds = setting.accepts, assumed(declared, writer.expressions(), setting.namings[0])
        setting = setting._replace(accepts=lambda case: is_fair(case) and holds(case))
    if setting.rewards in ("state", "arrival"):  # No shaping keeps a reward that simple.
        algorithm = algorithm._replace(
            properties=[p for p in algorithm.properties if p is not properties.SHAPING]
        )
    if declared.ties not in ("", "random") and not is_own:
        if not demanding.can_have_tie_rule(algorithm, declared.ties):
            raise BadEntry(("ties",), f"with {declared.algorithm}, ties cannot be held to that rule.")
        algorithm = demanding.with_tie_rule(algorithm, declared.ties)
    if declared.large_numbers:
        tables = [own_name(place) for place, text in declared.lines() if text.startswith("numbers")]
        algorithm = demanding.with_large_numbers(algorithm, tables)
    if declared.random:
        algorithm = demanding.with_close_values(algorithm)
        algorithm, setting = (algorithm, setting) if trying else demanding.as_sampled(algorithm, setting)
    return Function(declared.name, algorithm, calls, setting=setting)
