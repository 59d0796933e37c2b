"""Our algorithms, in each of the forms in which courses ask for them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache, partial
from itertools import product
from typing import Any, NamedTuple

from autograder.authoring.code import (
    Algorithm,
    Answer,
    Draw,
    Role,
    entries_of,
    require_wide_gaps,
    roles,
    working,
)
from autograder.authoring.loops import Loop, Plan, control_plans, loop_algorithm
from autograder.code.replay.plans import NEGATIVE, planned
from autograder.library.coding import ALGORITHMS, agents
from autograder.library.coding import planning as plans
from autograder.library.coding.learning import TRIP_V
from autograder.library.coding.models import DETOUR
from autograder.library.textbook import ALGORITHMS as TEXTBOOK
from reference import estimation, lake, learning, on_policy, planning
from reference.types import Action, Episode, Number, Policy, QValues, Row, State, Table, Values

# What each shape of result is called in assignment.yaml.
RESULT_WORDS: Mapping[str, tuple[str, ...]] = {
    "pair": ("values", "policy"),
    "any": ("exact",),
    "plan": ("values", "policies"),
}

_RECORDED = "recorded({env}, {result})"
# These keep nothing but their table between episodes, so a course may ask for one episode at a time.
_BY_EPISODE = (
    "q_learning",
    "sarsa",
    "expected_sarsa",
    "sarsa_lambda",
    "td_prediction",
    "td_lambda_prediction",
)
_TABLE_WORDS = {"Q": "q_table", "Q1": "q_table", "Q2": "other_q_table", "V": "values"}


class Variant(NamedTuple):
    family: str  # Its name in assignment.yaml.
    algorithm: Algorithm
    derived: Mapping[str, str] = {}  # Roles that it lacks, as expressions in those that it has.
    unasked: Sequence[str] = ()  # Roles that only our own lines use.
    repeated: str = "{}"  # The line that holds the call.
    recorded: str = "{result}"  # What the judge is given.

    @property
    def has_environment(self) -> bool:
        return "environment" in self.algorithm.roles

    @property
    def results(self) -> tuple[str, ...]:
        if loop := self.algorithm.loop:
            return tuple(_TABLE_WORDS.get(table, table) for table in loop.tables) or ("action",)
        return RESULT_WORDS.get(self.algorithm.shape, (self.algorithm.shape,))


def action_values(P: Table, V: Values, s: State, gamma: Number) -> Row:
    return planning.q_row(P, V, s, gamma)


def q_from_values(P: Table, V: Values, gamma: Number) -> QValues:
    return {s: planning.q_row(P, V, s, gamma) for s in P}


def policy_sweep(P: Table, policy: Policy, V: Values, gamma: Number) -> Values:
    return planning.bellman_sweep(planning.following(P, policy), V, gamma)


def optimal_q(P: Table, gamma: Number, tol: Number) -> QValues:
    return q_from_values(P, planning.value_iteration(P, gamma, tol), gamma)


def greedy_action(q: Row) -> Action:
    return planning.best_action(q)


def td_update(V: Values, s: State, r: Number, s2: State, done: bool, alpha: Number, gamma: Number) -> Number:
    return learning.td_step(V[s], r, V[s2], done, alpha, gamma)


def episode_return(episodes: Sequence[Episode], gamma: Number) -> Number:
    return estimation.discounted_return(episodes[0], 0, gamma)


def step_returns(episodes: Sequence[Episode], gamma: Number) -> list[Number]:
    return [estimation.discounted_return(episodes[0], t, gamma) for t in range(len(episodes[0]))]


def _policy_of(definition: Callable[..., Any], *arguments: Any) -> Any:
    return definition(*arguments)[1]


def _policy_alone(algorithm: Algorithm) -> Algorithm:
    def solve(*arguments: Any) -> Answer:
        entries = algorithm.answer(arguments).entries
        return Answer({path: best for path, best in entries.items() if path[0] == "policy"})

    return algorithm._replace(
        definition=partial(_policy_of, algorithm.definition),
        shape="policy",
        solve=solve,
        properties=(),
        returns="",
        like=algorithm.like or [algorithm.definition],
    )


def _with_new_entry(update: Callable[..., Number], table: Any, *rest: Any) -> Any:
    new = update(table, *rest)
    s, a = _place(rest)
    return {**table, s: {**table[s], a: new} if isinstance(table[s], dict) else new}


def _place(rest: Sequence[Any]) -> Sequence[Any]:
    """The state and what follows it, after any second table."""
    return rest[1:3] if isinstance(rest[0], dict) else rest[:2]


def _whole_table(algorithm: Algorithm) -> Algorithm:
    """An update whose result is the table, so that every other entry must stay as it was."""
    is_q = algorithm.roles[0] == roles.Q_TABLE.name

    def worked(table: Any, *rest: Any) -> Any:
        lines = algorithm.working(table, *rest).get(("result",), ())
        return {("Q", *_place(rest)) if is_q else ("V", rest[0]): lines}

    return algorithm._replace(
        definition=partial(_with_new_entry, algorithm.definition),
        shape="q_table" if is_q else "values",
        solve=None,
        working=worked,
        properties=(),  # They speak of the one number.
        returns="",
        like=algorithm.like or [algorithm.definition],
    )


def _optimal_q(P: Table, gamma: Fraction, tol: Fraction) -> Answer:
    answer = ALGORITHMS["value_iteration"].answer((P, gamma, tol))
    V = {s: answer.entries.get(("V", s), Fraction(0)) for s in P}
    entries = {("Q", s, a): planning.q_value(P, V, s, a, gamma) for s in P for a in P[s]}
    return Answer(entries, slack=answer.slack, rounding=float(plans.horizon(P, gamma)))


def _best_of(row: Row) -> Answer:
    require_wide_gaps(row)
    return Answer({("action",): tuple(planning.best_actions(row))})


def _one_episode(draw: Draw) -> list[Episode]:
    return [max(draw.episodes(must_end=True), key=len)]


def _look_aheads(P: Table, V: Values, gamma: Fraction) -> Any:
    return {("Q", s, a): [working.look_ahead(P, V, s, a, gamma)] for s in P for a in P[s]}


def _planning() -> list[Variant]:
    of_one_pair, of_a_sweep = ALGORITHMS["q_value"], ALGORITHMS["bellman_sweep"]
    at_a_state = {name: role for name, role in of_one_pair.parameters.items() if role is not roles.ACTION}
    examples = [(P, V, s, gamma) for P, V, s, _, gamma in of_one_pair.examples]
    backup = Algorithm(planning.backup, at_a_state, "number", "", examples, like=[planning.bellman_sweep])
    row = Algorithm(action_values, at_a_state, "any", "", examples, like=[planning.q_value], renames=False)
    by_policy = {"P": roles.MODEL, "policy": roles.POLICY, "V": roles.VALUES, "gamma": roles.DISCOUNT}
    forms = {
        "q_value": [
            of_one_pair,
            row._replace(solve=lambda *given: Answer(entries_of("result", action_values(*given)))),
            of_a_sweep._replace(
                definition=q_from_values,
                shape="q_table",
                solve=None,
                working=_look_aheads,
                properties=(),
                like=[planning.q_value],
            ),
        ],
        "bellman_sweep": [
            of_a_sweep,
            backup._replace(working=lambda P, V, s, gamma: {("result",): working.backup(P, V, s, gamma)}),
        ],
        "policy_sweep": [
            Algorithm(
                policy_sweep,
                by_policy,
                "values",
                "",
                solve=lambda P, *rest: Answer(plans.value_entries(P, policy_sweep(P, *rest))),
                like=[planning.q_value],
            )
        ],
        "greedy_policy": [ALGORITHMS["greedy_policy"], agents.IMPROVEMENT, agents.GREEDY_ACTIONS],
        "stochastic_policy_evaluation": [TEXTBOOK["stochastic_policy_evaluation"]],
        "finite_horizon": [TEXTBOOK["finite_horizon"]],
        "policy_evaluation": [ALGORITHMS["policy_evaluation"]],
        "value_iteration": [
            agents.VALUES_AND_POLICY,
            ALGORITHMS["value_iteration"],
            _policy_alone(agents.VALUES_AND_POLICY),
            ALGORITHMS["value_iteration"]._replace(
                definition=optimal_q,
                shape="q_table",
                solve=_optimal_q,
                properties=(),
                like=[planning.value_iteration],
            ),
            agents.VALUES_AFTER,
        ],
        "policy_iteration": [ALGORITHMS["policy_iteration"], _policy_alone(ALGORITHMS["policy_iteration"])],
        "q_iteration": [ALGORITHMS["q_iteration"]],
        "shape_rewards": [ALGORITHMS["shape_rewards"]],
    }
    return [Variant(family, algorithm) for family, listed in forms.items() for algorithm in listed]


def _learning() -> list[Variant]:
    rates = {"alpha": roles.STEP_SIZE, "gamma": roles.DISCOUNT}
    step = {
        "V": roles.VALUES,
        "s": roles.STATE,
        "r": roles.REWARD,
        "s2": roles.NEXT_STATE,
        "done": roles.DONE,
    }

    def worked(V: Values, s: State, r: Fraction, s2: State, done: bool, *rates: Fraction) -> Any:
        return {("result",): [working.update(V[s], r, [V[s2]], done, *rates)[0]]}

    example = (TRIP_V, "home", -1.0, "park", False, 0.25, 0.5)
    one_step = Algorithm(td_update, step | rates, "number", "", [example], working=worked)
    rewards = {"episodes": roles.EPISODES._replace(draw=_one_episode), "gamma": roles.DISCOUNT}
    whole = Algorithm(episode_return, rewards, "number", "", [([DETOUR], 0.5)], renames=False)
    each = whole._replace(
        definition=step_returns,
        shape="any",
        solve=lambda *given: Answer(entries_of("result", dict(enumerate(step_returns(*given)))), rounding=4),
    )
    forms = {
        "td0": [ALGORITHMS["td0"], _whole_table(one_step), one_step],
        "discounted_return": [whole, each],
        "best_value": [agents.BEST_VALUES],
        **{
            name: [_whole_table(ALGORITHMS[name]), ALGORITHMS[name]]
            for name in ("q_learning_update", "sarsa_update")
        },
        **{
            name: [ALGORITHMS[name]]
            for name in ("direct_evaluation", "estimate_model", "linear_q", "linear_q_update")
        },
    }
    return [Variant(family, algorithm) for family, listed in forms.items() for algorithm in listed]


# A function of one row may take a whole table and a state instead. The other rows hold other numbers.
IN_A_TABLE = {
    "q_table": "{0: {a: -x for a, x in row.items()}, 1: row, 2: dict.fromkeys(row, 0.0)}",
    "state": "1",
}


def _choosing() -> list[Variant]:
    greedy = Algorithm(
        greedy_action,
        {"q": roles.ROW},
        "action",
        "",
        solve=_best_of,
        like=[planning.greedy_policy],
        renames=False,
    )
    return [
        Variant("epsilon_greedy_probs", ALGORITHMS["epsilon_greedy_probs"], IN_A_TABLE),
        Variant("softmax_probs", ALGORITHMS["softmax_probs"], IN_A_TABLE),
        Variant("greedy_policy", greedy, IN_A_TABLE),
        Variant("ucb_action", TEXTBOOK["ucb_action"]),
        Variant(
            "epsilon_greedy_action",
            TEXTBOOK["epsilon_greedy_action"],
            {"row": "dict(enumerate(q.values()))", **IN_A_TABLE},
            unasked=("pull", "steps"),
            repeated="[{} for _ in range(case['steps'])]",
            recorded="played(case['pull'], [dict(enumerate(case['q'])).get(a, str(a)) for a in result])",
        ),
    ]


def _later_chapters() -> list[Variant]:
    updates = [TEXTBOOK[name] for name in ("expected_sarsa_update", "double_q_update")]
    others = ("n_step_td", "td_lambda", "off_policy_evaluation", "linear_td")
    return [
        *(Variant(update.name, form) for update in updates for form in (_whole_table(update), update)),
        *(Variant(name, TEXTBOOK[name]) for name in others),
        Variant("reinforce", TEXTBOOK["reinforce"], {"episodes": "[episode]"}),
    ]


def _following_a_policy(loop: Loop, draw: Draw, visible: bool) -> Iterator[Plan]:
    """The runs of a control loop, but for those that test exploring."""
    for plan in control_plans(loop, draw, visible):
        if plan.situations is None:
            policy = {s: draw.pick(plan.world.actions) for s in range(len(plan.world.moves))}
            yield plan._replace(numbers={**plan.numbers, "policy": policy})


def _with_greedy_runs(plans: Any, loop: Loop, draw: Draw, visible: bool) -> Iterator[Plan]:
    """Few short runs show in which state the next action was picked, and the audit needs one."""
    yield from plans(loop, draw, visible)
    for _ in range(0 if visible else 24):
        yield planned(loop, draw, "hidden", (NEGATIVE._replace(by_hand=False), 2, 2, "6-", 0.0))


def _loops() -> list[Variant]:
    """Each may be told a limit on its steps, be handed its table, or keep its epsilon to itself."""
    loops = {name: each.loop for name, each in TEXTBOOK.items() if "environment" in each.roles}
    double = loops["double_q_learning"]
    loops |= {
        "double_q_learning": double._replace(plans=partial(_with_greedy_runs, double.plans)),
        "td_prediction": Loop(on_policy.td_prediction, _following_a_policy, ("V",)),
        "td_lambda_prediction": Loop(lake.lake_td_lambda, _following_a_policy, ("V",)),
        "mc_prediction": Loop(on_policy.mc_prediction, _following_a_policy, ("V",), truncates=False),
    }
    found = [Variant("bandit", TEXTBOOK["bandit"], recorded=_RECORDED)]
    for (name, loop), limited, handed, explicit in product(
        loops.items(), (False, True), (False, True), (True, False)
    ):
        cannot_be = (loop.unseen_draws and (handed or not explicit)) or not (
            explicit or "epsilon" in loop.takes
        )
        if not cannot_be:
            loop = loop._replace(
                max_steps=limited, starting_table=handed, epsilon="constant" if explicit else "unknown"
            )
            whole = Variant(name, loop_algorithm(loop, ""), recorded=_RECORDED)
            found.append(whole)
            if handed and name in _BY_EPISODE:
                found.append(
                    whole._replace(unasked=("episode_count",), repeated="[{} for _ in range(episode_count)]")
                )
    return found


@cache
def variants() -> list[Variant]:
    return [*_planning(), *_learning(), *_choosing(), *_later_chapters(), *_loops()]


@cache
def known_roles() -> dict[str, Role]:
    """By name. Where our algorithms draw one in several ways, the plainest."""
    plain = [role for role in vars(roles).values() if isinstance(role, Role)]
    others = [role for variant in variants() for role in variant.algorithm.parameters.values()]
    return {role.name: role for role in reversed([*plain, *others])}
