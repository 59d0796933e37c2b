"""What a right get_best_action answers, when its callers are run without the student's faulty one."""

from collections.abc import Mapping
from typing import Any

from reference import planning


def best_place(case: Mapping[str, Any], ranks: list[int]) -> int:
    return int(planning.best_action(dict(enumerate(ranks))))
