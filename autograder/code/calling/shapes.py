"""Every calling shape that the texts of a `Call` may use."""

from types import SimpleNamespace

from autograder.code.calling.accounts import accounted
from autograder.code.calling.attributes import held, hold, keeps, take_tables
from autograder.code.calling.layouts import array, cells, dicts, keyed, lists, lookup, returning
from autograder.code.calling.models import (
    action_chances,
    all_actions,
    gym_env,
    gym_table,
    legal_actions,
    merged,
    outcomes,
    probabilities,
    rewards,
    terminals,
    whole_policy,
    with_exits,
    world_of,
)
from autograder.code.calling.objects import as_array, generator, holder, records, seen, steps
from autograder.code.calling.results import frequencies, item, leading, parts, reordered, unordered, unpaired
from autograder.code.calling.scripted import ScriptedChooser, scripted_env
from autograder.code.replay.environment import (
    arms_of,
    blank,
    cleared,
    environment,
    hands,
    played,
    recorded,
    table_in,
)

__all__ = [
    "ScriptedChooser",
    "SimpleNamespace",
    "accounted",
    "action_chances",
    "all_actions",
    "arms_of",
    "array",
    "as_array",
    "blank",
    "cells",
    "cleared",
    "dicts",
    "environment",
    "frequencies",
    "generator",
    "gym_env",
    "gym_table",
    "hands",
    "held",
    "hold",
    "holder",
    "item",
    "keeps",
    "keyed",
    "leading",
    "legal_actions",
    "lists",
    "lookup",
    "merged",
    "outcomes",
    "parts",
    "played",
    "probabilities",
    "recorded",
    "records",
    "reordered",
    "returning",
    "rewards",
    "scripted_env",
    "seen",
    "steps",
    "table_in",
    "take_tables",
    "terminals",
    "unordered",
    "unpaired",
    "whole_policy",
    "with_exits",
    "world_of",
]  # fmt: skip
