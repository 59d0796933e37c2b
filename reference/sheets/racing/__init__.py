"""A racing car by value iteration and policy iteration, between two sets of questions on the ideas."""

from reference.sheets.model import Sheet
from reference.sheets.racing.car import POLICY_ITERATION, VALUE_ITERATION
from reference.sheets.racing.concepts import CONCEPTS, WARM_UP

SHEET = Sheet("racing", "MDPs: racing", [WARM_UP, VALUE_ITERATION, POLICY_ITERATION, CONCEPTS])
