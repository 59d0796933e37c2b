"""Learning from samples: models, direct evaluation, TD, Q-learning, exploration and features."""

from reference.sheets.model import Sheet
from reference.sheets.samples.concepts import CONCEPTS
from reference.sheets.samples.crossroads import DIRECT, MODEL, TD
from reference.sheets.samples.cycle import CYCLE_MODEL, Q_LEARNING
from reference.sheets.samples.pacman import CHOOSING, UPDATING

SHEET = Sheet(
    "samples",
    "Reinforcement learning from samples",
    [MODEL, CYCLE_MODEL, DIRECT, TD, Q_LEARNING, CONCEPTS, CHOOSING, UPDATING],
)
