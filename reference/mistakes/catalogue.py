"""Every known mistake, by topic and by name."""

from reference.mistakes import (
    backups,
    convergence,
    estimation,
    exploration,
    features,
    learning,
    maxima,
    parameters,
    policies,
    results,
    textbook,
)
from reference.mistakes.model import Mistake

TOPICS = {
    "Backups and shaping": backups.MISTAKES,
    "Taking a maximum": maxima.MISTAKES,
    "Sweeping until convergence": convergence.MISTAKES,
    "Evaluating and improving policies": policies.MISTAKES,
    "Learned models and direct evaluation": estimation.MISTAKES,
    "TD(0), SARSA and Q-learning": learning.MISTAKES,
    "Exploration": exploration.MISTAKES,
    "Linear features": features.MISTAKES,
    "Gamma and alpha": parameters.MISTAKES,
    "Calling and returning": results.MISTAKES,
    **textbook.TOPICS,
}
MISTAKES: dict[str, Mistake] = {mistake.name: mistake for topic in TOPICS.values() for mistake in topic}
for _name, _forms in textbook.MORE_FORMS:
    MISTAKES[_name].also(*_forms)
