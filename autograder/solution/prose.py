"""What a docstring or a comment says of one name."""

import re

_SIZES = r"\(((?:[\w|+* -]+, ?)+[\w|+* -]*)\)"
# What can only be a size, so that "(row, col)" and "(s, a)" are no shapes.
_SIZE = r"(?:(?:n|num)_\w+|n[A-Z]\w*|\|\w\||[TNDKMHSABOnmdk])(?: ?\+ ?1)?"
_COLLECTION = r"(list|array|ndarray|vector|matrix|dict|dictionary|sequence|table|tensor|distribution)\b"
_FILLERS = r"(?:\W|\b(?:is|are|an?|the|numpy|np|python|\d-?d|float|int|flat|nested|\w+ed)\b)*"


def described(name: str, text: str) -> str:
    """The entry for a parameter in a docstring, or else the sentences that mention it."""
    word = re.escape(name)
    if shared := re.search(
        rf"(?:^[ \t]*|[.;] )(?=[\w, ]*, )(?:\w+, )*{word}(?:, \w+)*(?: ?:| \(| are | +--? ).*", text, re.M
    ):
        return re.sub(r"^[.;]?[\w, ]*?(?= ?:| \(| are | +--? )", "", shared[0])
    entry = re.search(
        rf"^([ \t]*)(?:[-*] |:param |@param )?`*{word}\b`*(?=[ \t]*(?:[:(\[=-]|\s\s)).*(?:\n\1[ \t]+.*)*",
        text,
        re.M,
    )
    if entry:
        return _before_others(name, entry[0].partition(name)[2])
    opening = r"\[| is | are | in \(| holds | has | maps | ?: " + (
        r"| \(" if len(name) > 2 else rf"| \({_SIZE}(?:,| [x×] )"
    )
    sentence = rf"(?<![\w.'])`*{word}\b`*((?:{opening})(?:.{{0,90}}?(?=[.;]\s|\n\n|$)|.{{90}}))"
    return " ".join(_before_others(name, each) for each in re.findall(sentence, text, re.S))


def _before_others(name: str, description: str) -> str:
    """One line may go on to describe other names."""
    other = rf"(?!{re.escape(name)}\b|shape|size|dtype)\w+"
    return re.split(
        rf"[.;]\s+Returns?\b|;\s+\w+ (?:is|in|:)|(?<=[)\]\w])[,;.]\s+{other}(?:\[[A-Za-z]|: | \(list)",
        description,
    )[0]


def introduced(name: str, text: str) -> str:
    """The words just before the name, as in "the action list `plan`". A plain word may be no name at all."""
    word = re.escape(name)
    spelled = rf"`{word}`|{word}(?=\[)" + (rf"|{word}\b" if re.search(r"[\d_A-Z]|^.$", name) else "")
    found = re.search(rf"((?:\b[a-z-]{{4,}} ){{1,2}})(?:{spelled})", text)
    return found[1] if found else ""


def axes_in(description: str) -> list[str] | None:
    """Its indices or sizes, as in "[s, a]", "shape (d,)", "is (T, d)" or "an n x m matrix"."""
    patterns = (
        rf"(?:shape|size)[:=]? ?{_SIZES}",
        rf"{_SIZES} (?:\w+ )?(?:array|matrix)",
        rf"\(((?:{_SIZE}, ?)+(?:{_SIZE})?)\)",
        r"\b((?:[\w|]+ [x×] )+[\w|]+)`? (?:\w+ )?(?:array|matrix)",
        r"^\W*((?:\w+ [x×] )+\w+)",
        rf"((?:{_SIZE} [x×] )+{_SIZE})(?!\w)",
    )
    for pattern in patterns:
        if found := re.search(pattern, description):
            outer = re.findall(
                r"list of `?(\w+)`? (?:\w+ )?(?:matrices|arrays|vectors)", description[: found.end()]
            )
            return [*outer, *(size.strip() for size in re.split(r",| [x×] ", found[1]) if size.strip())]
    found = re.search(r"\b(\d)-?[Dd]\b", description)
    return [""] * int(found[1]) if found else None


def indices_in(description: str) -> list[str]:
    found = re.match(r"(\[[A-Za-z][\w', ]*\])+", description.lstrip(" :`"))
    return re.findall(r"[\w']+", found[0]) if found else []


def is_a_collection(description: str, introduction: str) -> bool:
    opens_so = re.match(rf"{_FILLERS}(\w+ )?{_COLLECTION}", description, re.I)
    is_a_count = re.match(rf"{_FILLERS}(number|length|size|index)", description, re.I)
    said = axes_in(description) or indices_in(description) or re.search(rf"{_COLLECTION} $", introduction)
    return bool(said or (opens_so and not is_a_count))


def is_a_scalar(description: str, introduction: str) -> bool:
    return bool(re.match(rf"{_FILLERS}(scalar|real number)", description) or "scalar" in introduction)


def span_in(name: str, text: str) -> str:
    """The values that the text gives it, as a range: "in [0, 1]", "0 < p < 1", "ints 1..10" or "0 or 1"."""
    word, number = rf"(?<![\w.]){re.escape(name)}\b", r"(-?\d+(?:\.\d+)?)"
    lead = rf"{word}`?(?:\[\w+\]|, \w+| \([\w ]+\))*:? (?:[a-z]+,? ){{0,5}}?"
    if re.search(rf"{lead}(?:0 ?(?:/|or) ?1|in {{0, ?1}}|binary)(?![\w/]|\.\d)", text):
        return "0..1"
    if found := re.search(rf"{lead}(\d+)\.\.(\d+)\b(?! ?[-+])", text):
        return f"{found[1]}..{found[2]}"
    between = rf"{lead}(?:in [\[(]{number}, ?{number}[\])]|between {number} and {number}\b)"
    if found := re.search(rf"{between}|{number} ?<=? ?{word} ?<=? ?{number}\b(?! ?/)", text):
        low, high = (float(end) for end in found.groups() if end)
        return (
            f"{round(low + (high - low) / 10, 6)}..{round(high - (high - low) / 10, 6)}" if low < high else ""
        )
    return "0.5..4.5" if re.search(rf"{lead}positive\b(?! (semi|def|prob|int))", text) else ""
