"""The algorithms that learn from samples: TD(0), SARSA and Q-learning."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from itertools import pairwise
from typing import Any

from autograder.authoring.code import (
    Algorithm,
    Answer,
    Draw,
    Entries,
    EntryPath,
    Name,
    Role,
    ScriptedChooser,
    Working,
    roles,
    scripted_env,
    working,
)
from autograder.library.coding.models import DETOUR, TRIP
from autograder.library.coding.sheet_cases import sheet_samples
from reference import estimation, q_learning_episode, q_learning_update, sarsa_episode, sarsa_update, td0
from reference.types import Action, Episode, QValues, State, Values

TRIP_V = {"home": 2.0, "park": 6.0, "end": 0.0}
TRIP_Q = {"home": {"walk": 2.0, "wait": 1.0}, "park": {"rest": 4.0, "play": 6.0}, "end": {}}
LONG_WAIT = 250  # Steps in the first state, past the usual caps of 100 and 200.
MOST_UPDATES_SHOWN = 20
ANSWERS = [{"home": "walk", "park": "rest"}]
TO_PARK = ("park", {"walk": -1.0, "wait": 0.0}, False, False)
ENDS = ("home", [TO_PARK, ("end", {"rest": 8.0, "play": 3.0}, True, False)])
CUT_OFF = ("home", [(*TO_PARK[:3], True)])
EPISODES = [(ENDS, TRIP_Q, ANSWERS, 0.25, 0.5), (CUT_OFF, TRIP_Q, ANSWERS, 0.25, 0.5)]


def _split(entries: Entries, terminals: set[State]) -> Answer:
    ended = {path: x for path, x in entries.items() if path[1] in terminals}
    return Answer({path: x for path, x in entries.items() if path not in ended}, ended, rounding=4)


def _learned_values(V: Values, episodes: list[Episode], alpha: Fraction, gamma: Fraction) -> Answer:
    terminals = {s2 for _, _, _, s2, done in estimation.observed_steps(episodes) if done}
    return _split({("V", s): x for s, x in td0(V, episodes, alpha, gamma).items()}, terminals)


def _up_to_each(updates: list[tuple[EntryPath, str]]) -> Working:
    """An entry's working is every update up to its own last one, since it may rest on the others."""
    lines = [line for _, line in updates]
    return {
        path: lines[:n]
        if n <= MOST_UPDATES_SHOWN
        else [*lines[:2], f"... {n - 5} more ...", *lines[n - 3 : n]]
        for n, (path, _) in enumerate(updates, 1)
    }


def _td_steps(V: Values, episodes: list[Episode], alpha: Fraction, gamma: Fraction) -> Working:
    V = dict(V)
    updates: list[tuple[EntryPath, str]] = []
    for s, _, r, s2, done in estimation.observed_steps(episodes):
        line, V[s] = working.update(V[s], r, [V[s2]], done, alpha, gamma)
        updates.append((("V", s), f"V[{s!r}]: {line}"))
    return _up_to_each(updates)


def _sarsa_working(
    Q: QValues, s: State, a: Action, r: Fraction, s2: State, a2: Action, done: bool, *rates: Fraction
) -> Working:
    futures = [] if done else [Q[s2][a2]]
    return {("result",): [working.update(Q[s][a], r, futures, done, *rates)[0]]}


def _q_learning_working(
    Q: QValues, s: State, a: Action, r: Fraction, s2: State, done: bool, *rates: Fraction
) -> Working:
    futures = [] if done else list(Q[s2].values())
    return {("result",): [working.update(Q[s][a], r, futures, done, *rates)[0]]}


def _script_and_answers(draw: Draw) -> tuple[Any, Any]:
    """Each action has its own reward, so that playing any but the chosen one shows in Q."""
    Q, end = draw.once(Draw.q_table)
    states = [s for s in Q if s != end]
    path = [draw.pick(states) for _ in range(draw.count((1, 3), (1, 5), (6, 9)))]
    flags = draw.pick(((True, False), (False, True), (True, False), (False, True), (True, True)))
    path.append(end if flags[0] else draw.pick(states))
    steps = [
        (s2, {a: draw.reward() for a in Q[s]}, *(flags if t == len(path) - 2 else (False, False)))
        for t, (s, s2) in enumerate(pairwise(path))
    ]
    answers = [{s: draw.pick(list(Q[s])) for s in Q if Q[s]} for _ in path]
    if draw.theme.size == "long":
        s = path[0]  # Waiting there pays far more than what follows, so the last steps always show.
        steps = [(s, {a: 50 + draw.reward() for a in Q[s]}, False, False)] * LONG_WAIT + steps
    return (path[0], steps), answers


def _learned_q(
    play: Callable[..., QValues], script: Any, Q: QValues, answers: Any, *rates: Fraction
) -> Answer:
    Q = play(scripted_env(script), Q, ScriptedChooser(answers), *rates)
    terminals = {s for s in Q if isinstance(s, Name) and s.kind == "terminal"}
    return _split({("Q", s, a): x for s in Q for a, x in Q[s].items()}, terminals)


def _episode_steps(
    sarsa: bool, env: Any, Q: QValues, answers: Any, alpha: Fraction, gamma: Fraction
) -> Working:
    (s, steps), Q = env, {s: dict(row) for s, row in Q.items()}
    updates: list[tuple[EntryPath, str]] = []
    for t, (s2, rewards, done, _) in enumerate(steps):
        a, a2 = answers[t % len(answers)][s], answers[(t + 1) % len(answers)].get(s2)
        futures = [] if done else [Q[s2][a2]] if sarsa else list(Q[s2].values())
        line, Q[s][a] = working.update(Q[s][a], rewards[a], futures, done, alpha, gamma)
        updates.append((("Q", s, a), f"Q[{s!r}][{a!r}]: {line}"))
        s = s2
    return _up_to_each(updates)


RATES = {"alpha": roles.STEP_SIZE, "gamma": roles.DISCOUNT}
STEP = {"Q": roles.Q_TABLE, "s": roles.STATE, "a": roles.ACTION, "r": roles.REWARD, "s2": roles.NEXT_STATE}
SCRIPT = Role(
    "script",
    lambda draw: draw.once(_script_and_answers)[0],
    "Env",
    [
        "env.reset() gives (s, info), and env.step(a) gives (s2, r, terminated, truncated, info). Either "
        "flag ends the episode; only terminated drops the future term."
    ],
    scripted_env,
)
CHOOSER = Role(
    "chooser",
    lambda draw: draw.once(_script_and_answers)[1],
    "Chooser",
    [
        "choose(Q, s) may answer differently each time: play each answer, in order. One unused call at "
        "the end is fine."
    ],
    ScriptedChooser,
)


def _one_episode(play: Callable[..., QValues], method: str, detail: str) -> Algorithm:
    return Algorithm(
        play,
        {"env": SCRIPT, "Q": roles.Q_TABLE, "choose": CHOOSER, **RATES},
        "q_table",
        f"Q after one episode of {method} in env, playing the actions that choose(Q, s) gives, in order. "
        f"{detail}",
        EPISODES,
        partial(_learned_q, play),
        partial(_episode_steps, play is sarsa_episode),
        returns="the whole table, Q[s][a]",
    )


NEW_ENTRY = "one number, the new Q[s][a]"
ALGORITHMS = (
    Algorithm(
        td0,
        {"V": roles.VALUES, "episodes": roles.EPISODES, **RATES},
        "values",
        "V after one TD(0) update for each step of each episode, in order.",
        [(TRIP_V, [TRIP], 0.25, 0.5), (TRIP_V, [DETOUR[:2]], 0.5, 0.8)],
        _learned_values,
        _td_steps,
        themes=sheet_samples,
    ),
    Algorithm(
        sarsa_update,
        {**STEP, "a2": roles.NEXT_ACTION, "done": roles.DONE, **RATES},
        "number",
        "The new Q[s][a] after one SARSA update, where a2 is the action played next.",
        [
            (TRIP_Q, "home", "walk", -1.0, "park", "rest", False, 0.25, 0.5),
            (TRIP_Q, "park", "rest", 8.0, "end", None, True, 0.25, 0.5),
        ],
        working=_sarsa_working,
        returns=NEW_ENTRY,
    ),
    Algorithm(
        q_learning_update,
        {**STEP, "done": roles.DONE, **RATES},
        "number",
        "The new Q[s][a] after one Q-learning update.",
        [
            (TRIP_Q, "home", "walk", 1.0, "park", False, 0.25, 0.5),
            (TRIP_Q, "park", "rest", 8.0, "end", True, 0.25, 0.5),
        ],
        lambda *given: Answer({("result",): q_learning_update(*given)}),
        _q_learning_working,
        returns=NEW_ENTRY,
    ),
    _one_episode(sarsa_episode, "SARSA", "It bootstraps from the next action chosen, on truncation too."),
    _one_episode(q_learning_episode, "Q-learning", "A truncated step still has a future."),
)
