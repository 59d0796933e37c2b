"""What students get wrong. Each mistake is the reference with one step replaced, and advice."""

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
)
from reference.mistakes.model import Form, Mistake

MISTAKES: dict[str, Mistake] = {
    mistake.name: mistake
    for topic in (
        backups,
        maxima,
        convergence,
        policies,
        estimation,
        learning,
        exploration,
        features,
        parameters,
    )
    for mistake in topic.MISTAKES
}

__all__ = ["MISTAKES", "Form", "Mistake"]
