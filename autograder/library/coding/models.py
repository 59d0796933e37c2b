"""The algorithms that shape a model, learn one, or average returns."""

from fractions import Fraction

from autograder.authoring.code import (
    Algorithm,
    Answer,
    Entries,
    EntryPath,
    Working,
    entries_of,
    properties,
    roles,
    working,
)
from autograder.library.coding.planning import DOCK, DOCK_V, RACE, RACE_V
from autograder.library.coding.sheet_cases import sheet_models, sheet_samples
from reference import direct_evaluation, estimate_model, estimation, shape_rewards, shaping
from reference.types import Episode, Table, Values

num, term = working.num, working.term
TRIP = [("home", "walk", -1.0, "park", False), ("park", "rest", 4.0, "end", True)]
DETOUR = [
    ("home", "walk", -2.0, "home", False),
    ("home", "walk", -3.0, "park", False),
    ("park", "rest", 8.0, "end", True),
]


def _model(P: Table) -> Answer:
    entries: Entries = {}
    for s in P:
        for a, outcomes in P[s].items():
            for s2, done in dict.fromkeys((s2, done) for _, s2, _, done in outcomes):
                seen = [(p, r) for p, t, r, _ in outcomes if t == s2]
                entries["P", s, a, s2, "probability"] = total = sum(p for p, _ in seen)
                entries["P", s, a, s2, "reward"] = sum(p * r for p, r in seen) / total
                entries["P", s, a, s2, "done"] = done
    return Answer(entries)


def _shaped(P: Table, phi: Values, gamma: Fraction) -> Working:
    lines: dict[EntryPath, list[str]] = {}
    for s in P:
        for a in P[s]:
            for p, s2, r, _ in P[s][a]:
                new = num(shaping.shaped_reward(r, phi, s, s2, gamma))
                sum_ = f"{num(r)} + {num(gamma)} * {term(phi[s2])} - {term(phi[s])}"
                line = f"{s!r}, {a!r} to {s2!r} (p = {num(p)}): {sum_} = {new}"
                lines.setdefault(("P", s, a, s2, "reward"), []).append(line)
    return lines


def _counted(episodes: list[Episode]) -> Working:
    steps = estimation.observed_steps(episodes)
    lines: dict[EntryPath, list[str]] = {}
    for s, a, _, s2, _ in steps:
        tries = [step for step in steps if step[:2] == (s, a)]
        rewards = [step[2] for step in tries if step[3] == s2]
        lines["P", s, a, s2, "probability"] = [
            f"{s!r}, {a!r} reached {s2!r} in {len(rewards)} out of {len(tries)}"
        ]
        lines["P", s, a, s2, "reward"] = [f"its reward to {s2!r}: {_mean(rewards)}"]
    return lines


def _mean(samples: list[Fraction]) -> str:
    if len(samples) == 1:
        return f"mean of one sample = {num(samples[0])}"
    return f"mean = ({' + '.join(map(term, samples))}) / {len(samples)} = {num(estimation.mean(samples))}"


def _returns(episodes: list[Episode], gamma: Fraction, first_visit: bool) -> Working:
    visits: dict[EntryPath, list[tuple[str, Fraction]]] = {}
    for n, episode in enumerate(episodes, 1):
        for t, step in enumerate(episode):
            if estimation.counts_as_visit(episode, t, first_visit):
                terms = [
                    f"{num(gamma**i)} * {term(x[2])}" if i else num(x[2]) for i, x in enumerate(episode[t:])
                ]
                G = estimation.discounted_return(episode, t, gamma)
                total = " + ".join(terms) + (f" = {num(G)}" if len(terms) > 1 else "")
                visits.setdefault(("V", step[0]), []).append(
                    (f"{step[0]!r}, episode {n}, step {t + 1}: {total}", G)
                )
    return {path: [*(line for line, _ in seen), _mean([G for _, G in seen])] for path, seen in visits.items()}


ALGORITHMS = (
    Algorithm(
        shape_rewards,
        {"P": roles.MODEL, "phi": roles.VALUES, "gamma": roles.DISCOUNT},
        "model",
        "P with gamma * phi[s2] - phi[s] added to each reward. phi is 0 at terminal states.",
        [(DOCK, DOCK_V, 0.5), (RACE, RACE_V, 0.5)],
        lambda *given: _model(shape_rewards(*given)),
        _shaped,
        [properties.SUM_TO_ONE],
        themes=sheet_models,
    ),
    Algorithm(
        estimate_model,
        {"episodes": roles.EPISODES},
        "model",
        "P over the observed (s, a) pairs: each successor's share of the tries, with the mean reward of that "
        "(s, a, s2).",
        [([TRIP],), ([TRIP, DETOUR],)],
        lambda episodes: _model(estimate_model(episodes)),
        _counted,
        [properties.SUM_TO_ONE],
        conventions=roles.MODEL.conventions[:1],
        themes=sheet_samples,
    ),
    Algorithm(
        direct_evaluation,
        {"episodes": roles.ENDED_EPISODES, "gamma": roles.DISCOUNT, "first_visit": roles.FIRST_VISIT},
        "values",
        "For each state that a step starts from, the mean discounted return after its visits: only the first "
        "visit of each episode if first_visit, else every visit. Every episode ends in done.",
        [([TRIP, DETOUR], 0.5, True), ([TRIP, DETOUR], 0.5, False)],
        lambda *given: Answer(entries_of("V", direct_evaluation(*given)), rounding=4),
        _returns,
        themes=sheet_samples,
    ),
)
