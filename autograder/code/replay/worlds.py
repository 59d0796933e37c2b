"""Drawing the worlds and the numbers of a loop's runs."""

from collections.abc import Mapping, Sequence
from typing import Any

from autograder.code.declaring.drawing import Draw
from autograder.code.declaring.themes import Theme
from autograder.code.replay.loop import Loop
from autograder.code.replay.world import Ending, Move, World

ENDINGS: dict[str, Ending] = {".": "terminated", "-": "truncated", "!": "both"}


def themed(draw: Draw, theme: Theme) -> Draw:
    return Draw(draw.below, theme, draw.seed)


def _episodes(loop: Loop, lengths: str) -> list[tuple[int, Ending]]:
    """ "2. 3-" is two steps that terminate and then three that are cut off, as far as the loop allows."""
    wanted = [(max(int(word[:-1]), loop.shortest), ENDINGS[word[-1]]) for word in lengths.split()]
    longest = max(length for length, _ in wanted)
    if not loop.terminates:
        return [(sum(length for length, _ in wanted) // len(wanted), "unflagged")] * len(wanted)
    allowed: list[tuple[int, Ending]] = []
    for length, ending in wanted:
        if loop.max_steps and ending == "truncated" and length == longest:
            allowed.append((length, "unflagged"))
        else:
            allowed.append((length, ending if loop.truncates else "terminated"))
    return allowed


def with_terminal(loop: Loop, moves: Sequence[Mapping[Any, Sequence[Move]]], episodes: Any) -> World:
    if not loop.terminal_state:
        return World(moves, episodes)
    return World([*moves, {a: [(len(moves), 0.0, True)] for a in moves[0]}], episodes, len(moves))


def drawn_world(loop: Loop, draw: Draw, states: int, actions: int, lengths: str) -> World:
    episodes, actions = _episodes(loop, lengths), loop.actions or actions

    def reward() -> float:
        r = float(round(draw.reward())) if loop.unseen_draws else float(draw.reward())
        return r or (1.0 if draw.theme.by_hand and draw.theme.numbers != "zero" else 0.0)

    must_be_chain = loop.deterministic and any(ending in ("terminated", "both") for _, ending in episodes)
    if must_be_chain or not loop.revisits:
        return _chain(loop, reward, actions, episodes)
    turns = 1 if loop.deterministic else 2 if draw.theme.by_hand else 3
    moves = [
        {a: [(draw.below(states), reward(), False) for _ in range(turns)] for a in range(actions)}
        for _ in range(states)
    ]
    return with_terminal(loop, moves, [(draw.below(states), *episode) for episode in episodes])


def _chain(loop: Loop, reward: Any, actions: int, episodes: Sequence[tuple[int, Ending]]) -> World:
    """Each state leads to the next, and the last terminates, to the first state's number."""
    states = max(length if ending in ("terminated", "both") else length + 1 for length, ending in episodes)
    turns = 1 if loop.deterministic else 2
    moves = [
        {a: [((s + 1) % states, reward(), s == states - 1) for _ in range(turns)] for a in range(actions)}
        for s in range(states)
    ]
    starts = [states - length if ending in ("terminated", "both") else 0 for length, ending in episodes]
    return with_terminal(loop, moves, [(start, *episode) for start, episode in zip(starts, episodes)])


def drawn_numbers(loop: Loop, draw: Draw, world: World, **fixed: Any) -> dict[str, Any]:
    """Where a tie decides an unseen draw, the numbers are quarters, which no rounding can upset."""
    is_plain = loop.unseen_draws or draw.theme.by_hand
    numbers: dict[str, Any] = {
        "alpha": draw.pick((0.25, 0.75)) if is_plain else draw.between(5, 95) / 100,
        "gamma": draw.pick((0.5, 0.75)) if is_plain else draw.between(30, 99) / 100,
        "lam": draw.pick((0.25, 0.4)) if is_plain else draw.between(10, 95) / 100,
        "epsilon": draw.pick((0.6, 0.8)) if is_plain else draw.between(20, 90) / 100,
        "planning_steps": 1,
    }
    if loop.starting_table:
        live = [s for s in range(len(world.moves)) if s != world.terminal]
        numbers["Q"] = {
            s: {a: float(draw.value()) if s in live else 0.0 for a in world.actions}
            for s in range(len(world.moves))
        }
        numbers["V"] = {s: row[0] for s, row in numbers["Q"].items()}
        numbers["tables"] = (
            numbers["Q"],
            {s: {a: -x / 2 for a, x in row.items()} for s, row in numbers["Q"].items()},
        )
    return numbers | fixed
