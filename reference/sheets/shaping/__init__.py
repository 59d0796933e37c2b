"""A number game on the integers, and potential-based reward shaping."""

from reference.sheets.model import Sheet
from reference.sheets.shaping import delivery, game, potentials, restaurants

SHEET = Sheet(
    "shaping",
    "A number game and reward shaping",
    [game.QUESTION, potentials.QUESTION, delivery.QUESTION, restaurants.QUESTION],
)
