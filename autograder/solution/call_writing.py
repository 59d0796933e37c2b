"""From an entry of assignment.yaml to the lines of Python that call the student's code."""

import re
from collections.abc import Mapping, Sequence

from autograder.authoring.code import Call
from autograder.solution.demanding import STUDENTS_DRAWS
from autograder.solution.entry import (
    CLASS,
    LIKE,
    OWN_ALGORITHM,
    THEIRS,
    UNORDERED,
    BadEntry,
    Declared,
    YamlPlace,
    accounts_in,
    own_name,
)
from autograder.solution.loops import stepping_lines
from autograder.solution.notation import LEFT_OUT, OWN, Argument
from autograder.solution.teaching import Teaching
from autograder.solution.variants import Variant

_TWO_BEST = "{{a: float(i < 2) for i, a in enumerate({0})}} if len({0}) > 1 else None"
_TIED = {
    "greedy_policy": {"row": _TWO_BEST.format("row")},
    "epsilon_greedy_action": {"q": _TWO_BEST.format("q"), "epsilon": "0.0", "steps": "1"},
}


def _placeholders(named: bool, present: Sequence[str]) -> dict[str, str]:
    def first(options: Mapping[str, str]) -> str:
        return next((text for role, text in options.items() if role in present), "")

    states = {role: f"{'list' if named else 'sorted'}({role})" for role in ("model", "q_table", "values")}
    states |= {"environment": "list(range(len(world[0])))", "episodes": "seen(episodes, 's', 's2')"}
    actions = {role: f"all_actions({role})" for role in ("model", "q_table", "preferences")}
    actions |= {"environment": "list(world[0][0])", "row": "list(row)", "episodes": "seen(episodes, 'a')"}
    model = "model" if named else "gym_table(model)"
    without_terminals = "{s: a for s, a in policy.items() if a is not None}"
    return {
        "MODEL": model,
        "ROWS": model if "model" in present else "q_table" if "q_table" in present else "EVERYWHERE",
        "EVERYWHERE": "{s: dict.fromkeys(ACTIONS, ()) for s in STATES}",
        "POLICY": without_terminals if named or "model" not in present else "whole_policy(policy, model)",
        "STATES": first(states) or "[0, 1, 2]",
        "ACTIONS": first(actions | {"pull": "list(pull[0][0])"}) or "[0, 1]",
    }


def _filled(text: str, fillings: Mapping[str, str]) -> str:
    """A filling may hold others, but never itself."""

    def filling(word: re.Match[str]) -> str:
        others = {name: each for name, each in fillings.items() if name != word[0]}
        return _filled(fillings[word[0]], others) if word[0] in fillings else word[0]

    return re.sub(r"(?<![.'\w])\w+(?!')", filling, text)


def _part(whole: str, key: int | str | None) -> str:
    if isinstance(key, str):
        return f"parts({whole}, 1, {key!r})"
    return whole if key is None else f"item({whole}, {key})"


class CallWriter:
    def __init__(
        self,
        declared: Declared,
        given: Mapping[YamlPlace, Argument],
        variant: Variant,
        teaching: Teaching | None = None,
    ) -> None:
        self.declared, self.given, self.variant, self.teaching = declared, given, variant, teaching
        self.fillings = _placeholders(declared.named, [*variant.algorithm.roles, *variant.derived])
        self.fillings |= {role: f"({text})" for role, text in variant.derived.items()}
        self.variables: dict[str, str] = {}
        self.variable_of: dict[YamlPlace, str] = {}
        self.has_agent = "." in declared.name or bool(declared.steps)
        self.lines = self._lines()

    def _expression(self, place: YamlPlace) -> str:
        argument, fillings = self.given[place], self.fillings | {OWN: own_name(place)}
        if self.declared.terminal_rewards and not argument.rewards:
            fillings["model"] = "with_exits(model)"
        if self.declared.impossible_outcomes:
            fillings["model"] = "with_impossible(model)"
        if self.declared.stale_terminals and "model" in self.variant.algorithm.roles:
            fillings["values"] = "{s: v if model[s] else 7.0 for s, v in values.items()}"
        return _filled(argument.expression, fillings)

    def expressions(self) -> dict[str, str]:
        """By the name of each argument or attribute."""
        return {place[-1]: self._expression(place) for place in self.given}

    def _variable(self, section: str, name: str) -> str:
        entry = getattr(self.declared, section)[name]
        if isinstance(entry, str):
            text = self._expression((section, name))
        else:
            values = {
                key: self._expression((section, name, key))
                for key in entry
                if (section, name, key) in self.given
            }
            items = [values.pop(LIKE)] if LIKE in values else []
            items += [f"{key}={value}" for key, value in values.items()]
            maker = entry.get(CLASS, "holder")
            maker = f"given_class({maker!r})" if CLASS in entry and not maker.startswith(THEIRS) else maker
            text = f"{maker}({', '.join(items)})"
        variable = name.lstrip("*")
        while variable in ("agent", "result", "case") or self.variables.setdefault(variable, text) != text:
            variable += "_"
        self.variable_of[section, name] = variable
        return variable

    def _passed(self, section: str, instead: Mapping[str, str] = {}) -> str:
        """By position, since students may rename them, until one is left out."""
        passed, by_keyword = [], False
        for name, entry in getattr(self.declared, section).items():
            is_left_out = entry == LEFT_OUT and name not in instead
            by_keyword = by_keyword or is_left_out or name in self.declared.keyword_only
            if not is_left_out:
                variable = instead.get(name) or self._variable(section, name)
                passed.append(f"{name}={variable}" if by_keyword else variable)
        return ", ".join(passed)

    def _lines(self) -> list[str]:
        declared = self.declared
        if not self.has_agent:
            return [self._last_line(declared.name)]
        method = declared.name.partition(".")[2]
        lines = [self._made("agent")]
        lines += self._taught(self.teaching) if self.teaching else map(self._held, declared.holding)
        lines += map(self._fed, declared.after)
        if declared.steps:
            self.variables |= {"env": "environment(world)", "episodes": "episode_count"}
            return stepping_lines(declared.steps, lines)
        return [*lines, self._last_line(f"agent.{method}")]

    def _made(self, variable: str, instead: Mapping[str, str] = {}) -> str:
        owner, passed = self.declared.name.partition(".")[0], self._passed("made_with", instead)
        if self.declared.made_by:
            return f"{variable} = {owner}(); {variable}.{self.declared.made_by}({passed})"
        return f"{variable} = {owner}({passed})"

    def _last_line(self, function: str) -> str:
        call = f"{function}({self._passed('arguments')})"
        return self.variant.repeated.format(f"{call}({self._passed('then')})" if self.declared.then else call)

    def _held(self, name: str) -> str:
        return f"hold(agent, {name!r}, {self._variable('holding', name)})"

    def _fed(self, method: str) -> str:
        lists = {
            f"each_{key}": self._expression(("after", method, key)) for key in self.declared.after[method]
        }
        self.variables |= lists
        return f"for _step in zip({', '.join(lists)}): agent.{method}(*_step)"

    def _taught(self, teaching: Teaching) -> list[str]:
        self.variables["_table"] = _filled("q_table", self.fillings)
        is_sparse = self.given["holding", teaching.table].whole
        return [
            self._made("_learner", teaching.rates),
            "for _s in _table:",
            "    for _a, _x in _table[_s].items():",
            f"        if _x or {not is_sparse}: _learner.{teaching.update}",
            "take_tables(agent, _learner)",
        ]

    def _changed(self, name: str) -> str:
        if self.teaching and self.teaching.getter and name == self.teaching.table:
            return f"{{(_s, _a): agent.{self.teaching.getter} for _s in _table for _a in _table[_s]}}"
        if ("arguments", name) in self.variable_of:
            return self.variable_of["arguments", name]
        holder, _, attribute = name.partition(".")
        if ("arguments", holder) in self.variable_of:
            return f"held({self.variable_of['arguments', holder]}, {attribute!r})"
        if self.has_agent:
            return f"held(agent, {name!r})"
        raise BadEntry(("changes", name), f"{name!r} is not an argument of {self.declared.name}.")

    def _with_zeros(self, name: str) -> str:
        """A sparse table need not hold them afterwards either."""
        sparse = [each for place, each in self.given.items() if place[1:] == (name,) and each.whole]
        if not sparse:
            return self._changed(name)
        return f"{{**dict.fromkeys({_filled(sparse[0].whole, self.fillings)}, 0.0), **{self._changed(name)}}}"

    def _environment(self) -> str:
        for name, text in self.variables.items():
            if found := re.search(r"(?:(\w+)=)?environment\(", text):
                return f"{name}.{found[1]}" if found[1] else name
        return ""

    def _recorded(self, result: str) -> str:
        """A loop's result goes with the record of its actions."""
        return self.variant.recorded.format(env=self._environment(), result=result)

    def observing(self) -> Call:
        """Its result is an `Observed`."""
        names = [name for section, name in self.variable_of if section == "arguments"]
        arguments = ", ".join(
            f"**attributes_of({name!r}, {self._changed(name)})"
            if CLASS in self.declared.arguments[name] and not isinstance(self.declared.arguments[name], str)
            else f"{name!r}: as_data({self._changed(name)})"
            for name in names
        )
        attributes = "as_data(agent)" if self.has_agent else "{}"
        record = f"{self._recorded('None')}[0]" if self.variant.algorithm.loop else "None"
        read = f"(as_data(result), {{{arguments}}}, {attributes}, {record}, *kind_of(result))"
        return Call("\n".join(self.lines), self.variables, read)

    def _unchanged(self) -> list[str]:
        for name in self.declared.unchanged:
            if ("arguments", name) not in self.variable_of:
                raise BadEntry(("unchanged",), f"{name!r} is not an argument of {self.declared.name}.")
        return [self.variable_of["arguments", name] for name in self.declared.unchanged]

    def _paying(self) -> dict[str, str]:
        """Where no values are passed in, only the model itself can show that `done` is ignored."""
        roles = self.variant.algorithm.roles
        if not self.declared.stale_terminals or self.declared.named or "values" in roles:
            return {}
        tables = {
            name: re.sub(r"\b(gym_table|gym_env)\(model\)", r"\1(with_paying_terminals(model))", text)
            for name, text in self.variables.items()
            if re.search(r"^gym_table\(|\bgym_env\(|outcomes\(.*\bdone\b", text)
        }
        return tables if self.declared.algorithm != OWN_ALGORITHM else {}

    def _tied(self) -> dict[str, str]:
        if self.declared.ties != "random":
            return {}
        if self.variant.results != ("action",) or self.variant.family not in _TIED:
            raise BadEntry(
                ("ties",), "this rule is only for a greedy or epsilon-greedy choice of one action."
            )
        return _TIED[self.variant.family]

    def call(self) -> Call:
        declared, returned = self.declared, self.declared.results()
        is_ours, order = declared.algorithm != OWN_ALGORITHM, self.variant.results
        if is_ours:
            returned.sort(key=lambda part: order.index(part[1]))
        keys = [key for key, _ in returned]
        picked = f"parts(result, {len(declared.returns)}, {', '.join(map(repr, keys))})"
        found = [(returned[0][1], "result" if keys == [None] else picked)] if returned else []
        found += [(word, self._with_zeros(name)) for name, word in declared.changes.items()]
        if not found:
            raise BadEntry(("returns",), "nothing is judged. Fill in `returns` or `changes`.")
        if is_ours:
            found.sort(key=lambda part: order.index(part[0]))
        words = [word for _, word in returned]
        if UNORDERED in words:
            places = [i for i, word in enumerate(words) if word == UNORDERED] if words[1:] else []
            found[0] = UNORDERED, f"unordered({', '.join([found[0][1], *map(str, places)])})"
        read = ", ".join(text for _, text in found)
        read = f"({read})" if found[1:] else read
        notes = [f"# We then read {self._changed(name)}." for name in declared.changes]
        if declared.random:
            notes.append(f"# We do that {STUDENTS_DRAWS:,} times, and count how often each value comes.")
        code = "\n".join([*self.lines, *notes])
        read = self._recorded(f"unpaired({read})") if is_ours else read
        if declared.none_at_terminals:
            if not (declared.named and "model" in self.variant.algorithm.roles and keys == [None]):
                raise BadEntry(("none_at_terminals",), "this needs a model, named states and one result.")
            read = f"unless_lacking({read}, result, model)"
        for key, word in declared.parts():
            for field, kind in accounts_in(word) if self._environment() else ():
                reported = _part(_part("result", key), field)
                read = f"accounted({read}, {self._environment()}, {kind!r}, {reported})"
        owner = declared.name.partition(".")[0]
        when = f"not keeps(student.{owner}, {self.teaching.table!r})" if self.teaching else ""
        call = Call(
            code,
            self.variables,
            read,
            when,
            unchanged=self._unchanged(),
            paying=self._paying(),
            tied=self._tied(),
        )
        return call._replace(draws=STUDENTS_DRAWS) if declared.random else call
