"""Whole entries that might describe a function, the likeliest first."""

import ast
import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product

from autograder.solution.agreeing import agree, strain
from autograder.solution.clues import code_of
from autograder.solution.declared import STEPPED, needed_roles, roles_given
from autograder.solution.doubting import own_guesses
from autograder.solution.entry import CLASS, EXACT, LIKE, OWN_ALGORITHM, Declared, YamlPlace
from autograder.solution.guessing import CAP, Guess, Surroundings
from autograder.solution.hints import BY_DEFAULT, BY_NAME, UNHINTED, hint, snake
from autograder.solution.loops import steps_of
from autograder.solution.notation import ENVIRONMENTS, LEFT_OUT, PAYOUTS, UNKNOWN, Argument, read_argument
from autograder.solution.slots import Slot, entry, slot_lists
from autograder.solution.source import SolutionFile
from autograder.solution.stated import Stated
from autograder.solution.uses import Clues
from autograder.solution.variants import Variant, variants

DEAREST = 14
MOST_STEPS = 150_000  # Of the search through one function's guesses.
_WELL_MIXED = re.compile(r"unichain|irreducible|ergodic|aperiodic", re.I)
BUILT_IN_TOLERANCE = "0.001"
_MAY_BE_BUILT_IN = {"tolerance", "discount", "step_size", "temperature", "first_visit", "weighted"}
# Words in a function's name or docstring that suggest a family.
FAMILY_WORDS = {
    "q_value": r"q.?value|look.?ahead|action.?value|q.?from|compute.?q|expected|backup",
    "bellman_sweep": r"bellman|sweep|backup",
    "policy_sweep": r"bellman|sweep|backup|evaluation.?step",
    "greedy_policy": r"greedy|improve|extract|best.?(action|policy)|policy.?from|argmax",
    "policy_evaluation": r"eval|vpi|policy.?value",
    "stochastic_policy_evaluation": r"eval|vpi|policy.?value",
    "finite_horizon": r"finite|horizon|backward",
    "expected_sarsa_update": r"expected",
    "double_q_update": r"double",
    "off_policy_evaluation": r"off.?policy|importance",
    "ucb_action": r"ucb|confidence",
    "epsilon_greedy_action": r"greedy|choose|select|act\b|action",
    "td_prediction": r"td|temporal",
    "td_lambda_prediction": r"td.?lambda",
    "mc_prediction": r"monte|mc",
    "mc_control": r"monte|mc",
    "q_learning": r"q.?learn",
    "value_iteration": r"value.?iter|^vi\b|_vi$",
    "policy_iteration": r"policy.?iter|^pi\b|_pi$|howard",
    "q_iteration": r"q.?(value.?)?iter",
    "td0": r"td|temporal",
    "discounted_return": r"return|discount",
    "q_learning_update": r"q.?learn|q.?update|update|learn",
    "sarsa_update": r"sarsa",
    "direct_evaluation": r"monte|mc|visit|direct",
    "estimate_model": r"estimate|model",
    "softmax_probs": r"softmax|boltzmann",
    "epsilon_greedy_probs": r"eps.*greedy",
    "linear_q_update": r"linear|gradient|weight",
}


def suggested(family: str, source: SolutionFile, name: str) -> int:
    """0 if the function's name suggests the family, 1 if its docstring does, and otherwise 2."""
    words = FAMILY_WORDS.get(family, family.replace("_", ".?"))
    nodes = [source.function(name), source.definitions.get(name.partition(".")[0])]
    docs = " ".join((ast.get_docstring(node) or "").partition("\n\n")[0] for node in nodes if node)
    docs = re.sub(r"\bReturns?\b", "", docs)  # The verb.
    return 0 if re.search(words, snake(name)) else 1 if re.search(words, docs, re.I) else 2


@cache
def _constants(source: SolutionFile, name: str, role: str) -> list[str]:
    """The numbers that it reads, or sets itself, under a name that suggests the role."""
    return [
        ast.unparse(node.value)
        for statement in source.needed_by([name.partition(".")[0]])
        for node in ast.walk(statement)
        if isinstance(node, ast.Assign) and type(getattr(node.value, "value", None)) in (int, float)
        if node is statement or 0 < ast.literal_eval(node.value) <= 1
        if hint(role, Clues(ast.unparse(node.targets[0]).removeprefix("self."))) == BY_NAME
    ]


def _argument(slot: Slot, text: str) -> Argument:
    return Argument("") if text == LEFT_OUT or slot.place[-1] == CLASS else read_argument(text)


def _only_adds(slot: Slot) -> bool:
    """It is an attribute of an object that the solution does not read, though a student may."""
    return slot.clues is None and len(slot.place) > 2 and slot.place[0] != "after"


class GuessSearch:
    """Tries every choice of guesses whose costs add up to a total, for one total after another."""

    def __init__(self, source: SolutionFile, name: str, context: Surroundings) -> None:
        self.source, self.name, self.context = source, name, context
        self.slot_lists = slot_lists(source, name, context)
        self.stated = Stated(source, name)
        self.steps = 0
        self.stepped = steps_of(source, name) if "." not in name else {}
        self.supplied = STEPPED if self.stepped else set()
        texts = {guess.text for slots in self.slot_lists for slot in slots for guess in slot.guesses}
        self.has_environment = bool(self.stepped or texts & set(ENVIRONMENTS))
        functions = filter(None, map(source.function, (name, f"{name.partition('.')[0]}.__init__")))
        self.keyword_only = [each.arg for function in functions for each in function.args.kwonlyargs]

    def _entry(self, algorithm: str, slots: Sequence[Slot], texts: Sequence[str]) -> Declared:
        made_by = self.source.constructor(self.name.partition(".")[0])
        return entry(self.name, algorithm, slots, texts)._replace(
            steps=self.stepped,
            keyword_only=self.keyword_only,
            made_by="" if made_by == "__init__" else made_by,
        )

    def _choices(
        self, options: Sequence[Sequence[tuple[Guess, Argument]]], total: int, told: frozenset[str]
    ) -> Iterator[list[tuple[Guess, Argument]]]:
        if not options:
            yield from [[]] if total == 0 else []
            return
        rest = sum(each[0][0].cost for each in options[1:])
        for guess, argument in options[0]:
            self.steps += 1
            if guess.cost + rest > total or self.steps > MOST_STEPS:
                return
            if told.isdisjoint(argument.tells):
                for others in self._choices(options[1:], total - guess.cost, told.union(argument.tells)):
                    yield [(guess, argument), *others]

    def _options(self, slots: Sequence[Slot], variant: Variant) -> list[list[tuple[Guess, Argument]]] | None:
        allowed, options = {*variant.algorithm.roles, *variant.derived}, []
        for slot in slots:
            read = [(guess, _argument(slot, guess.text)) for guess in slot.guesses]
            if _only_adds(slot) and slot.place[-1] != LIKE:
                read = [(Guess(0, guess.text), argument._replace(tells=())) for guess, argument in read]
                read = [(guess, argument) for guess, argument in read if not argument.draw]
            fitting = [(guess, argument) for guess, argument in read if set(argument.roles) <= allowed]
            options.append(fitting or self._without_role(slot))
        offered = {
            role for each in options for _, argument in each for role in roles_given(variant, [argument])
        }
        can_cover = self._built_in(needed_roles(variant) - offered - self.supplied, variant)
        return options if can_cover and all(options) else None

    def _without_role(self, slot: Slot) -> list[tuple[Guess, Argument]]:
        return [(Guess(0, LEFT_OUT), Argument(""))] if _only_adds(slot) else []

    def _is_spare(self, slot: Slot) -> bool:
        """A constructor takes numbers that one function has no use for. Any value will do for those."""
        made = {each.place[:2] for slots in self.slot_lists for each in slots if each.place[-1] == CLASS}
        is_read = re.search(rf"\.{slot.place[-1]}\b", code_of(self.source, self.name))
        return slot.place[0] == "made_with" or (slot.place[:2] in made and not is_read)

    def _with_spare_values(self, slots: Sequence[Slot]) -> list[Slot]:
        def by_cost(guesses: Sequence[Guess]) -> list[Guess]:
            return sorted(guesses, key=lambda guess: guess.cost)

        return [
            slot._replace(guesses=by_cost([*self._spare(slot), *slot.guesses]))
            if self._is_spare(slot)
            else slot
            for slot in slots
        ]

    def _spare(self, slot: Slot) -> list[Guess]:
        if slot.clues is None or slot.clues.arities:
            return []
        value = "3" if slot.clues.annotation == "int" else "0.5"
        return [Guess(3 if slot.clues.is_table else 1, value if slot.clues.default is None else LEFT_OUT)]

    def _built_in(self, missing: set[str], variant: Variant) -> list[dict[str, str]]:
        """What the function might have built in, for the roles that no argument has."""
        if not missing <= _MAY_BE_BUILT_IN:
            return []
        values = {
            "tolerance": [BUILT_IN_TOLERANCE],
            "step_size": _constants(self.source, self.name, "step_size"),
            "temperature": ["1"],
            "first_visit": ["true", "false"],
            "weighted": ["true", "false"],
            # Numbered terminals absorb, so no model is fair without a discount.
            "discount": _constants(self.source, self.name, "discount")
            or ([] if "model" in variant.algorithm.roles else ["1"]),
        }
        roles = sorted(missing)
        return [dict(zip(roles, chosen)) for chosen in product(*(values.get(role, []) for role in roles))]

    def known(self) -> Iterator[tuple[Declared, Variant]]:
        ways = [
            (suggested(variant.family, self.source, self.name), slots, variant, options)
            for slots in map(self._with_spare_values, self.slot_lists)
            for variant in variants()
            if variant.has_environment == self.has_environment
            if (options := self._options(slots, variant)) is not None
        ]
        ways.sort(key=lambda way: way[0])
        later: dict[int, list[tuple[Declared, Variant]]] = {}
        for total in range(DEAREST):
            for cost, slots, variant, options in ways:
                for choice in self._choices(options, total - cost, frozenset()):
                    arguments = [argument for _, argument in choice]
                    told = {each for argument in arguments for each in argument.tells}
                    if "model" in variant.algorithm.roles and not {"transitions", "rewards"} <= told:
                        continue
                    if "start_values" in told and set(variant.results) <= {"number", EXACT, "action"}:
                        continue  # Zeros would hide a table that it reads, since it has none to fill.
                    missing = needed_roles(variant) - roles_given(variant, arguments) - self.supplied
                    texts = [guess.text for guess, _ in choice]
                    declared = self._entry(variant.family, slots, texts)
                    # A role that is built in is less likely than one that an argument has.
                    wait = len(missing - {"first_visit", "weighted"}) + (
                        "tolerance" in missing and CAP in texts
                    )
                    proposals = [
                        (declared._replace(fixed=fixed), variant)
                        for fixed in self._built_in(missing, variant)
                    ]
                    later.setdefault(total + wait, []).extend(proposals)
            yield from later.pop(total, ())

    def unhinted(self, declared: Declared) -> set[tuple[YamlPlace, str]]:
        """Its lines that nothing in the text suggests, beside that the solution runs on them."""
        slots = [slot for slots in self.slot_lists for slot in slots]
        unhinted = {(slot.place, text) for slot in slots for cost, text in slot.guesses if cost >= UNHINTED}
        return unhinted & set(declared.lines())

    def lines_with_clues(self, declared: Declared) -> list[tuple[YamlPlace, str, Clues]]:
        clues = {slot.place: slot.clues for slots in self.slot_lists for slot in slots if slot.clues}
        return [(place, text, clues[place]) for place, text in declared.lines() if place in clues]

    def _own_options(self, slot: Slot) -> list[tuple[Guess, Argument]]:
        found = (
            own_guesses(slot.clues, slot.guesses, self.context, self.has_environment) if slot.clues else []
        )
        found = found if slot.clues else [each for each in slot.guesses if each.cost <= BY_DEFAULT]
        if _only_adds(slot) and slot.place[-1] not in (CLASS, LIKE):
            found.append(Guess(3, LEFT_OUT))
        if slot.clues and self._is_spare(slot):
            found += [Guess(UNHINTED + cost, text) for cost, text in self._spare(slot)]
        if _WELL_MIXED.search(
            self.source.text + self.source.notes
        ):  # Only dense distributions are sure to be.
            found = [each for each in found if not re.match(r"probability|outcomes|gym_|reward\[", each.text)]
        found.sort(key=lambda guess: (guess.cost, guess.text == LEFT_OUT))
        return [(guess, _argument(slot, guess.text)) for guess in found]

    def own(self) -> Iterator[Declared]:
        if self.stepped:
            return
        self.steps = 0
        ways = [(slots, list(map(self._own_options, slots))) for slots in self.slot_lists]
        least = min(
            (sum(each[0][0].cost for each in options) for _, options in ways if all(options)), default=0
        )
        later: dict[int, list[Declared]] = {}
        for total in range(least, least + DEAREST):
            yield from later.pop(total, ())
            for slots, options in ways:
                for choice in self._choices(options, total, frozenset()) if all(options) else ():
                    texts, arguments = [guess.text for guess, _ in choice], [each for _, each in choice]
                    if agree(slots, texts, arguments):
                        declared = self._entry(OWN_ALGORITHM, slots, _with_sizes(texts, arguments))
                        declared = declared._replace(assumes=self.stated.relations(declared))
                        if wait := strain(slots, texts, arguments):
                            later.setdefault(total + wait, []).append(declared)
                        else:
                            yield declared
        yield from (declared for total in sorted(later) for declared in later[total])

    def unsure(self) -> Declared:
        """With a question mark wherever nothing suggests a shape, or else wherever only a weak hint does."""
        slots = self.slot_lists[-1] if self.slot_lists else []
        if self.has_environment:
            likeliest = [slot.guesses[0] if slot.guesses else Guess(UNHINTED, "") for slot in slots]
            return self._entry(
                OWN_ALGORITHM, slots, [g.text if g.cost < UNHINTED else UNKNOWN for g in likeliest]
            )
        options = [self._own_options(slot) for slot in slots]
        texts = [each[0][0].text if each else UNKNOWN for each in options]
        if UNKNOWN not in texts:
            texts = [
                UNKNOWN
                if slot.clues and each[0][0].cost > (BY_NAME if slot.clues.is_table else BY_DEFAULT)
                else text
                for slot, text, each in zip(slots, texts, options)
            ]
        return self._entry(OWN_ALGORITHM, slots, texts)


def _with_sizes(texts: Sequence[str], arguments: Sequence[Argument]) -> list[str]:
    """With no table of ours to count them in, states and actions are as many as the other arguments have."""
    roles = {role for argument in arguments for role in argument.roles}
    if PAYOUTS in texts:  # Enough pulls to get past an opening round.
        return [
            {"horizon": "20..40", "sweeps": "20..40", "action_count": "size of a"}.get(text, text)
            for text in texts
        ]
    if roles & {"model", "q_table", "environment"} or {"states", "actions"} & set(texts):
        return list(texts)
    sizes = {"state_count": "size of s"} if "values" not in roles else {}
    sizes |= {"action_count": "size of a"} if not roles & {"row", "counts"} else {}
    return [sizes.get(text, text) for text in texts]
