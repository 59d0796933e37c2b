"""Values for an argument that has none of our roles, from what is done with it and said of it.

Where nothing shows that a number may be negative or large, it is between 0 and 1, which suits any formula.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, product

from autograder.code.judge.plain import flattened
from autograder.solution.demos import are_distributions, are_rising, are_whole, depth, numbers_in
from autograder.solution.flows import ONE_NUMBER, POSITIVE, SIZE, SQUARE
from autograder.solution.guessing import Guess, Surroundings, containers_of, spelled_tuples
from autograder.solution.hints import (
    AXIS_NAMES,
    UNHINTED,
    axes_named,
    default_number,
    hint,
    is_plural_name,
    snake,
)
from autograder.solution.notation import INDICES, MOST_CHARACTERS, PAYOUTS
from autograder.solution.prose import axes_in, indices_in, span_in
from autograder.solution.uses import Clues
from autograder.solution.worlds import as_a_tuple, in_the_world, mirror_images, on_the_grid

UNEXPLAINED = 3  # Dearer than any hint.
_SIGNED = (
    r"reward|return|value|weight|error|advantage|payoff|utilit|estimate|score|logit|total|gradient|target"
    r"|baseline"
)
_SIGNED_NAME = r"[qvwgr]_?\d?|theta|delta.*|means?|avg|.*_mean|v_.*|advs?|grads?|q_.*|.*_qs?|.*_q_.*"
_CHOSEN = r"^(arms|actions|choices|chosen|plan)|action (list|sequence)|(list|sequence) of (actions|arms)"
_MAY_BE_ZERO = re.compile(
    r"0 ?\*? ?(log|ln)\W*0|zero.probabilit|probability (0|zero)\b(?!\.\d)|may be (0|zero)", re.I
)
_NEVER_SEEN = re.compile(
    r"\bun(visited|seen|tried|pulled|played)|\b(never|not yet) (been )?\w+(ed|en)\b", re.I
)
_AMOUNT = r"(.*_)?(cost|price|penalty|bonus|revenue|profit|fee|prize)|.*_reward|reward_(m..|per.*)"
_COUNT = (
    r"[nkhm]|n_.*|num_.*|.*count|.*steps?|.*episodes?|visits|horizon|total|warm_?up|capacity|.*size"
    r"|max_?len.*"
)
_EXTENT = r"(n_?)?(rows|cols)|width|height"
_LOGARITHM = r"log_?(p|lik)"
_TRACE = r"z|.*traces?|elig.*"
_COUNTING = r"count|visits|pulls|success|failure|wins|losses|number of times"
# Where no index or size has a telling name: the words for a whole table that suggest each axis.
_AXES = {
    "t": r"reward|return|total|history|curve|series|done",
    "i": r"weight|feature|trace|elig|^[wzxe]_?\d?\b|^(theta|phi)",
    "s": r"state|belief|^(p|d|mu|rho|nu)_?0|^v\b|^v_|^start|^init|terminal",
    "a": r"action|arm|mean|count|pull|prob|^q\b|^pi?\b|policy|^n\b",
}
# With x for the state's axis and u for the control's. Costs must be convex, and a run would not show that.
_LINEAR_QUADRATIC = {
    "A": "numbers[x, x] in -0.9..0.9",
    "B": "numbers[x, u] in -1.0..1.0",
    "K": "numbers[u, x] in -0.3..0.3",
    "R": "positive definite[u, u]",
    **dict.fromkeys(("Q", "Qf", "Q_f", "QN", "Q_N", "P", "P_next", "S"), "positive definite[x, x]"),
    **dict.fromkeys(("x", "x0"), "numbers[x] in -2.0..2.0"),
}
_USUAL_AXES = {
    1: ("t", "i", "s", "a"),
    2: ("t i", "s a", "s s", "s i", "a i", "t a", "i i"),
    3: ("s a s", "a s s", "t a i", "s a i", "h s a", "a i i"),
}


def _words(clues: Clues) -> str:
    return f"{snake(clues.name)} {clues.introduced} {clues.described[:80]}".lower()


def _is_signed(clues: Clues) -> bool:
    if POSITIVE in clues.must_be:
        return False
    is_seen_so = any(x < 0 for x in numbers_in(clues.examples))
    return bool(
        is_seen_so or re.search(_SIGNED, _words(clues)) or re.fullmatch(_SIGNED_NAME, snake(clues.name))
    )


def _written(low: float, high: float) -> str:
    return f"{float(f'{low:.3g}')!r}..{float(f'{high:.3g}')!r}"


def stated_span(clues: Clues, context: Surroundings) -> str:
    """Students may rely on it. A Bernoulli arm pays 0 or 1, and its mean lies between."""
    if span := span_in(clues.name, context.said):
        return span
    if "bernoulli" in context.said.lower() and re.fullmatch(
        r"r|rewards?|(.*_)?means?|mus?|p_hat", clues.name
    ):
        return "0..1" if clues.name.startswith("r") else "0.1..0.9"
    return ""


def _span(clues: Clues) -> str:
    name = snake(clues.name)
    if re.fullmatch(_AMOUNT, name):
        return "-5.0..5.0" if _is_signed(clues) else "0.5..4.5"
    if re.fullmatch(r"lo|low(er)?(_.*|s)?|.*_(low|min)", name):
        return "-1.0..0.0"
    if re.fullmatch(r"hi|high(er)?(_.*|s)?|upper.*|.*_(high|max)", name):
        return "1.0..2.0"
    if re.search(_LOGARITHM, name):
        return "-2.0..-0.1"
    if re.search(r"slack|margin", name):  # At 0, `<` and `<=` differ.
        return "0.0..4.0"
    if re.search(r"thresh|^tol|cutoff", name) and not clues.is_table:
        return "0.25..4.25"
    seen = numbers_in(clues.examples)
    low, high = min(seen, default=0), max(seen, default=0)
    if high - low > 10 or (high > max(low, 1) and not _is_signed(clues)):
        return _written(low, high)
    return "-5.0..5.0" if _is_signed(clues) else "0.1..0.9"


def _axis_costs(name: str, clues: Clues, is_alone: bool) -> dict[str, int]:
    by_name = axes_named(name)
    by_words = {axis for axis, words in _AXES.items() if is_alone and re.search(words, _words(clues))}
    likeliest = (by_name & by_words) or by_name or by_words or set(_AXES)
    return {axis: axis not in likeliest for axis in AXIS_NAMES}


def _index_names(clues: Clues) -> tuple[list[str], int]:
    """The fullest list of its indices or sizes, and how many axes it has at least."""
    used = [[index for level in levels for index in level] for levels in clues.indexings] + clues.called_with
    least = max(1, clues.least_axes, *map(len, used))
    least = max([least, *(depth(example) for example in clues.examples if isinstance(example, list))])
    if re.search(r"matrix|\brows?\b", _words(clues)):
        least = max(least, 2)
    if clues.item and clues.item.is_table:
        outer = next((names for names in used if len(names) == max(clues.arities, default=1)), [""])
        inner, inner_least = _index_names(clues.item)
        used, least = [*used, [*outer, *inner]], max(least, len(outer) + inner_least)
    said = axes_in(clues.described) or indices_in(clues.described)
    return max([said, *used], key=len), max(least, len(said))


def _axes(clues: Clues, context: Surroundings) -> Iterator[Guess]:
    names, least = _index_names(clues)
    is_said = len(axes_in(clues.described) or indices_in(clues.described)) >= least
    sizes = [str(context.sizes.get(name, name)) for name in axes_in(clues.described) or ()]
    fixed = {place: size for place, size in enumerate(sizes) if re.fullmatch(r"[1-9]\d?", size)}
    ranks = {least: 0} if is_said else {least: 0, least + 1: 2 if is_plural_name(clues.name) else 3}
    for rank, dearer in ranks.items():
        costs = [_axis_costs(name, clues, rank == 1) for name in [*names, *[""] * rank][:rank]]
        named = product(*([axis for axis in each if not each[axis]] for each in costs))
        usual = [tuple(axes.split()) for axes in _USUAL_AXES.get(rank, ())]
        for axes in dict.fromkeys([*usual, *islice(named, 12)]):
            cost = dearer + sum(costs[place][axis] for place, axis in enumerate(axes) if place not in fixed)
            is_spelled_out = [{axis} for axis in axes] == list(map(axes_named, names))
            cost += not (axes in usual or is_spelled_out or {"h", "o"} & set(axes))
            axes = tuple(fixed.get(place, axis) for place, axis in enumerate(axes))
            yield Guess(cost, ", ".join(axes))
            if axes[0] in "th":  # The longer always runs, so it is right only if the shorter does not.
                is_longer = clues.is_shifted or re.search(
                    r"\b[TtNnH] ?\+ ?1\b(?![\]}])|\) ?\+ ?1|one (more|longer)", clues.described
                )
                yield Guess(cost + (-1 if is_longer else 1), ", ".join([f"{axes[0]} + 1", *axes[1:]]))


def is_of_indices(clues: Clues) -> bool:
    return any(each.is_index or each.holds_indices for each in clues.with_items())


def _contents(clues: Clues, context: Surroundings) -> Iterator[Guess]:
    """Each has {} where its axes go."""
    name, words, seen = snake(clues.name), _words(clues), numbers_in(clues.examples)
    chances = "sparse distribution{}" if _MAY_BE_ZERO.search(context.said) else "distribution{}"
    is_a_successor = hint("next_state", clues) == 0 and not clues.is_in_arithmetic
    if are_distributions(clues.examples):
        yield Guess(0, chances)
    elif re.fullmatch(r"(is_)?(done|terminal|terminated|truncated)s?(_flags|_mask)?", name) and not seen:
        yield Guess(0, "flags{}")
    elif re.search(r"positive.(semi.?)?definite|covariance|\bS?PD\b", clues.described):
        yield Guess(0, "positive definite{}")
    elif re.search(_LOGARITHM, name):
        yield Guess(1, f"numbers{{}} in {_span(clues)}")
    elif span := stated_span(clues, context):
        yield Guess(0 if not is_of_indices(clues) else 3, f"numbers{{}} in {span}")
        yield from (Guess(1, f"{kind}{{}}") for kind in INDICES if is_of_indices(clues))
    elif is_of_indices(clues) or is_a_successor or (clues.is_searched and not clues.indexings):
        is_of_states = clues.is_searched or re.search(r"state|path|traj|seq|visit", name)
        likeliest = "states" if is_of_states else "observations" if "obs" in name else "actions"
        yield from (Guess(1 + (likeliest not in kind), f"{kind}{{}}") for kind in INDICES)
        yield Guess(2, "flags{}") if clues.is_index else Guess(3, "numbers{} in 0..1")
    elif are_rising(clues.examples):
        yield Guess(1, f"rising numbers{{}} in {_written(min(seen), max(seen))}")
    elif (re.search(_CHOSEN, words) and (0 in seen or len(seen) <= 8)) or (
        clues.item and clues.item.is_matched and not seen and re.search(r"^pi|polic", words)
    ):
        yield Guess(1, "several actions{}")
    elif are_whole(clues.examples) and len(seen) > 8 and max(seen) - min(seen) < 4 and not _is_signed(clues):
        yield Guess(0, f"numbers{{}} in {min(seen):.0f}..{max(seen):.0f}")  # Codes, such as 0 for no choice.
    elif (
        re.fullmatch(r"(p|d|mu|rho|nu)_?0|pi?|P|b|d|[PpT]_\w+", clues.name)
        or (name in ("q", "mu", "nu") and "distribution" in context.said)
        or (clues.name in ("T", "O", "Z") and _index_names(clues)[1] > 1)
        or re.search(r"probs?\b|probabilit|distrib|belief|pmf|^policy|pi_?h|^mu ", words)
        or re.search(r"stochastic|randomi[sz]ed|sums? to (1|one)|transition m|markov|chain", words)
        or re.search(r"observation (model|m|p)|emission|sensor|likelihood|^o ", words)
    ):
        yield Guess(1, chances)
        yield from [Guess(2, "several actions{}")] if hint("policy", clues) < UNHINTED else []
    elif re.search(_COUNTING, words) or name == "n":
        yield Guess(1, "numbers{} in 0..3" if _NEVER_SEEN.search(context.said) else "numbers{} in 1..20")
    elif re.search(r"^(states|path|visited)|of states", words):
        yield Guess(1, "several states{}")
    elif (
        re.search(r"^(bins|edges|thresholds|breaks)|_edges|sorted|increasing", words)
        and not clues.is_in_arithmetic
    ):
        yield Guess(1, "rising numbers{} in 0.0..1.0")
    elif "bool" in words:
        yield Guess(1, "flags{}")
    elif re.search(r"^(mask|flags|dones)|\b0 ?(/|or) ?1\b", words) or (clues.item and clues.item.is_matched):
        yield Guess(1, "numbers{} in 0..1")
    else:
        is_ours = (
            hint("values", clues) == 0 or hint("weights", clues) == 0 or hint("next_features", clues) == 0
        )
        cost = 1 if is_ours else UNEXPLAINED
        yield Guess(cost, f"numbers{{}} in {_span(clues)}")
        yield from [Guess(cost + 3, "numbers{} in 0.1..0.9")] if _is_signed(clues) else []


def _containers(clues: Clues, context: Surroundings, axes: str) -> dict[str, int]:
    """Where nothing says which, one row of numbers that the solution never computes with is a list."""
    is_numeric = clues.is_in_arithmetic or "," in axes or axes_in(clues.described)
    costs = containers_of(clues, context if is_numeric else context._replace(container="list"))
    likeliest = min(costs, key=costs.__getitem__)
    if likeliest == "dict" and not (
        clues.is_dict or re.search(r"dict|map|\{", clues.annotation + _words(clues))
    ):
        likeliest = "list"
    if clues.is_searched and re.search(r"\bset\b", f"{clues.annotation} {_words(clues)}", re.I):
        return {" as set": 0}
    return {"": 0, " as array": 1} if likeliest == "list" else {f" as {likeliest}": 0}


def _tables(clues: Clues, context: Surroundings) -> Iterator[Guess]:
    if (clues.item and clues.item.unpacked) or _has_words(clues.examples):
        return  # Its items are records or words, which no table of numbers is like.
    is_nested = any(levels[1:] for levels in clues.indexings)
    for contents, axes in product(list(_contents(clues, context)), list(_axes(clues, context))):
        access = "[" + axes.text.replace(", ", "][" if is_nested else ", ") + "]"
        is_a_sequence = contents.text.startswith(("several", "flags")) and "," not in axes.text
        of_axes = (axes.text != "t") + axes.text.endswith("1") if is_a_sequence else axes.cost
        is_square = contents.text.startswith("positive") or SQUARE in clues.must_be
        if is_square and not re.search(r"\b(\w), \1$", axes.text):
            continue
        if "distribution" in contents.text:
            access += _summed_over(clues, context.said)
        for container, cost in _containers(clues, context, axes.text).items():
            yield Guess(max(0, contents.cost + of_axes + cost), contents.text.format(access) + container)


def _has_words(examples: Sequence[object]) -> bool:
    return any(isinstance(x, tuple) and isinstance(x[0], str) for x in flattened(examples).values())


def _around(value: float) -> str:
    """A number that is at most 1 may have to be, and one just below it may have to stay below."""
    highest = value * 2 if not 0 < value <= 1 else min(value * 2, max(value, 0.95))
    return _written(*sorted((value / 2, highest))) if value else "0.0..1.0"


def _number(clues: Clues, context: Surroundings, plays: bool) -> Guess:
    name, value = snake(clues.name), default_number(clues)
    example = next((each for each in clues.examples if isinstance(each, int | float)), None)
    if isinstance(value, bool) or isinstance(example, bool) or clues.annotation == "bool":
        return Guess(1, "true or false")
    if span := stated_span(clues, context):
        is_whole = type(example or value) is int or clues.annotation == "int" or clues.is_whole
        if not (is_whole and "." in span.replace("..", "")):
            return Guess(0, span)
    is_a_chance = re.fullmatch(
        r"lam.*|λ|beta|.*decay(_rate)?|p|p_.*|.*prob.*|rho|.*fraction|slip|noise", name
    )
    if re.fullmatch(r"bins|tiles|buckets", name) and clues.is_in_arithmetic and example is None:
        return Guess(1, "2..8")
    is_many = name.endswith(("probs", "probabilities")) or (clues.is_reduced and name == "p")
    if (
        is_a_chance
        and not is_many
        and (example or 0) <= 1
        and not isinstance(value, int)
        and not clues.is_whole
    ):
        return Guess(1, "0.05..0.95")
    if re.fullmatch(r"(min|final|end)_?eps.*|eps.*_(min|end|final)", name):
        return Guess(1, "0.01..0.3")
    if isinstance(value, float):
        return Guess(1, _around(value))
    if re.search(r"slack|margin|thresh", name) and not clues.is_whole and 0 <= (example or 0) <= 5:
        return Guess(1, _span(clues))
    if value is None and not clues.is_whole and re.fullmatch(r"t|i|step|episode|.*_(index|idx|number)", name):
        return Guess(1, f"1..{max(3 * context.largest_default, 30)}")  # A schedule must be seen to move.
    if re.fullmatch(r"row|col|column", name) and example is None:
        return Guess(1, "0..3")
    if re.fullmatch(_EXTENT, name) and example is None:
        return Guess(1, "4..7")  # Any cell that we draw lies within.
    if isinstance(value, int) or clues.annotation == "int" or re.fullmatch(_COUNT, name) or clues.is_whole:
        return Guess(1, f"1..{8 if plays or clues.is_whole else max(2 * int(value or 0), 8)}")
    if example is not None and not clues.is_index:
        seen = numbers_in(clues.examples)
        if 0 < min(seen) < max(seen) and any(isinstance(each, float) for each in clues.examples):
            return Guess(1, _written(min(seen), max(seen)))
        is_real = isinstance(example, float) or example < 0
        return Guess(
            1, _around(example) if is_real else f"{max(1, int(example) // 2)}..{max(2 * example, 8)}"
        )
    if ONE_NUMBER in clues.must_be and is_plural_name(name) and clues.annotation != "float":
        return Guess(2, "1..8")
    if name == "c":
        return Guess(1, "0.5..3.0")
    is_an_amount = clues.annotation == "float" or (
        re.fullmatch(rf"{_AMOUNT}|.+_value", name) and not clues.is_reduced
    )
    return Guess(1 if is_an_amount else UNEXPLAINED, _span(clues))


def _tuple_of_numbers(clues: Clues, context: Surroundings) -> str:
    """Of a fixed length, since students may take it apart."""
    values = [getattr(each, "value", None) for each in getattr(clues.default, "elts", ())]
    if values and all(type(x) in (int, float) for x in values):
        spans = [f"{x}..{x + 2}" if type(x) is int else _around(x) for x in values]  # type: ignore[arg-type]
    elif clues.unpacked and not clues.is_table:
        spans = [_number(Clues(name), context, False).text for name in clues.unpacked]
    else:
        return ""
    return f"tuple of {', '.join(spans)}"


def _summed_over(clues: Clues, said: str) -> str:
    """The axes along which chances sum to 1, if the text says that they are not just the last."""
    indices, given = indices_in(clues.described), re.search(r"\|([^)|]*)\)", clues.described)
    conditions = re.findall(r"[\w']+", given[1]) if given else []
    free = [place for place, index in enumerate(indices) if index not in conditions]
    if 0 < len(free) < len(indices):
        return "" if free == [len(indices) - 1] else f" over {', '.join(map(str, free))}"
    is_by_column = re.search(r"column.stochastic|columns? (of \w+ )?sums? to", said, re.I)
    return " over 0" if is_by_column and _index_names(clues)[1] == 2 else ""


def _along_an_axis(clues: Clues) -> Iterator[Guess]:
    """A whole number that must lie within another argument's table."""
    name = snake(clues.name)
    if re.fullmatch(r"window.*|w|span|width|batch_size|top_?k|last_?[nk]", name) and clues.is_whole:
        yield from (Guess(axis != "t", f"count of {axis}") for axis in _AXES)
    elif clues.is_index or (
        clues.is_whole and re.fullmatch(r"t0?|tau|i|h|time|step|start|.*(index|idx)", name)
    ):
        costs = _axis_costs("t" if name in ("tau", "start", "index", "idx") else clues.name, clues, False)
        dearer = clues.is_index + 3 * (hint("policy", clues) == 0)
        yield from (Guess(2 * cost + dearer, f"index of {axis}") for axis, cost in costs.items())


def _remembered(clues: Clues, context: Surroundings) -> Iterator[Guess]:
    """Dyna's model."""
    is_by_pair = re.search(r"\(s\w*, ?a\w*\)", clues.described) or any(
        len(x[0]) == 2 for x in clues.indexings
    )
    if "model" in snake(clues.name) and (is_by_pair or clues.is_dict):
        for fields in spelled_tuples(f"({', '.join(clues.cells)}) {clues.described}", context):
            if sorted(fields) in (["r", "s2"], ["done", "r", "s2"]):
                yield Guess(0, f"steps[s, a] of ({', '.join(fields)})")


def _words_for(clues: Clues, context: Surroundings) -> list[object]:
    """With the others that are quoted beside them, since the last is only an `else` in the code."""
    default = getattr(clues.default, "value", None)
    known = [*clues.compared, *[default] * isinstance(default, str)]
    quoted = [
        re.findall(r"(?<!\w)[\"']([\w -]+)[\"']", each) for each in re.split(r"\.\s|\n\n", context.said)
    ]
    return [*known, *(word for words in quoted if set(words) & set(known) for word in words)]


def sure_ranges(clues: Clues, context: Surroundings) -> list[Guess]:
    """Those that rule out our roles: the file's own states and actions are not ours."""
    if clues.options:
        return list(_one_of(clues.options, 0))
    said = re.search(rf"\b{clues.name}`?:? (?:is )?(?:in|one of) \{{(-?\d+(?:, ?-?\d+)+)\}}", context.said)
    if said and not clues.is_table:
        return [Guess(0, f"one of {said[1]}")]
    if context.is_linear_quadratic and clues.name in _LINEAR_QUADRATIC:
        return [Guess(0, f"{_LINEAR_QUADRATIC[clues.name]} as array")]
    world, is_one = context.world, not clues.is_table
    for listed, names in (
        (world.actions, r"a|action|direction|dir|move"),
        (world.states, r"s|state|s2|next_state"),
    ):
        are_its_own = listed != list(range(len(listed)))
        if (
            are_its_own
            and is_one
            and (re.fullmatch(names, clues.name) or any(x in listed for x in clues.examples))
        ):
            return list(_one_of(listed, 0))
    if context.grid and clues.name == context.grid[0]:
        return list(_one_of(mirror_images(context.grid[1]), 0))
    if context.grid:
        return [Guess(*each) for each in enumerate(on_the_grid(clues, *context.grid, world.actions))]
    return list(_remembered(clues, context))


def _one_of(options: Sequence[object], cost: int) -> Iterator[Guess]:
    """As many as fit on a line. Infinity cannot be typed."""
    texts = [text for text in dict.fromkeys(map(repr, options)) if not re.search(r"\b(inf|nan)\b", text)]
    while len(text := "one of " + ", ".join(texts)) >= MOST_CHARACTERS:
        texts.pop()
    if texts:
        yield Guess(cost, text)


def own_ranges(clues: Clues, context: Surroundings, plays: bool) -> Iterator[Guess]:
    """A function that `plays` in an environment has only a few episodes there."""
    default = getattr(clues.default, "value", None)
    is_plural = (clues.is_reduced or is_plural_name(clues.name)) and ONE_NUMBER not in clues.must_be
    if context.world.is_read or any(isinstance(each, dict) for each in clues.examples):
        texts = [text for text in in_the_world(clues, context.world) if len(text) < MOST_CHARACTERS]
        yield from (Guess(1 if context.world.is_read else UNEXPLAINED + 1, text) for text in texts)
    if parts := as_a_tuple(clues):
        yield Guess(UNEXPLAINED + 1 if clues.examples else 0, parts)
    elif parts := _tuple_of_numbers(clues, context):
        yield Guess(UNEXPLAINED + 1 if clues.examples else 0 if clues.default else 2, parts)
    if clues.compared or isinstance(default, str):
        yield from _one_of(_words_for(clues, context), 0)
    elif clues.attributes:
        return
    elif clues.arities:
        if hint("pull", clues) < UNHINTED and clues.arities == {1}:
            yield Guess(1, PAYOUTS)
        if hint("features", clues) < UNHINTED and clues.arities in ({1}, {2}):
            access = "(s)[i]" if clues.arities == {1} else "(s, a)[i]"
            container = "dict" if clues.item and clues.item.is_dict else "array"
            yield Guess(1, f"numbers{access} in 0.1..0.9 as {container}")
    elif clues.unpacked or _has_words(clues.examples) or any(type(each) is tuple for each in clues.examples):
        yield from _one_of(clues.examples, UNEXPLAINED)  # Such as a map or a cell, which we cannot vary.
    elif (
        clues.is_table
        or clues.is_searched
        or re.fullmatch(_TRACE, snake(clues.name))
        or re.search(r"array|list|sequence|dict", clues.annotation, re.I)
    ):
        yield from _tables(clues, context)
    elif clues.is_index and not clues.is_whole and default is None:
        yield from _tables(clues, context) if is_plural else _along_an_axis(clues)
    elif (number := _number(clues, context, plays)).cost < UNEXPLAINED:
        yield from _along_an_axis(clues)
        yield number
        if clues.is_whole:  # If it sizes a table, no smaller number runs.
            sizes = {"s": "state_count", "a": "action_count", "i": "size of i"}
            named = 0 if SIZE in clues.must_be else 2
            yield from (Guess(named if x in axes_named(clues.name) else UNEXPLAINED, sizes[x]) for x in sizes)
    elif clues.default is None:  # It may be only handed on to numpy, which shows nothing.
        yield from _along_an_axis(clues)
        yield Guess(number.cost + 2 * is_plural, number.text)
        yield from [Guess(number.cost + 1, "0.1..0.9")] if _is_signed(clues) and not is_plural else []
        yield Guess(number.cost + 2, "1..8")
        if ONE_NUMBER not in clues.must_be:
            dearer = 0 if is_plural else 1 if context.uses_arrays else 3
            yield from (Guess(cost + dearer, text) for cost, text in _tables(clues, context))
