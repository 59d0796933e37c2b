"""The shapes that the mathematics works on.

A number is a `Fraction` wherever an answer is made. The definitions use only + - * / and comparisons,
so floats and exact radicals pass through them too.
"""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

Number: TypeAlias = Any
State: TypeAlias = Any
Action: TypeAlias = Any
Outcome: TypeAlias = tuple[Number, State, Number, bool]  # (p, s2, r, done)
Table: TypeAlias = Mapping[State, Mapping[Action, Sequence[Outcome]]]  # P[s] is empty at a terminal.
Values: TypeAlias = dict[State, Number]
Row: TypeAlias = dict[Action, Number]
QValues: TypeAlias = dict[State, Row]
Policy: TypeAlias = dict[State, Action]
Transition: TypeAlias = tuple[State, Action, Number, State, bool]  # (s, a, r, s2, done)
Episode: TypeAlias = Sequence[Transition]
Features: TypeAlias = dict[Any, Number]
