"""What assignment.yaml may say. Stored files must open in every later release: add keys, never change one."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field, WithJsonSchema, model_validator

from autograder.assignment.functions import CodeSpec
from autograder.assignment.model import CorrectionKind
from autograder.assignment.reading import AnySpelling, PointsByName, choice_of
from autograder.base.limits import Limits
from autograder.base.marks import Visibility
from autograder.base.yaml_model import Strict, fault_at
from autograder.problems.spec import TypedAmount, TypedName

FORMAT = 1
MAX_PROBLEMS = 100
_LIMITS = Limits()


def _percent(given: Any) -> Any:
    return given.removesuffix("%").strip() if isinstance(given, str) else given


When = Annotated[Visibility, AnySpelling]
Percent = Annotated[float, Field(gt=0, le=100), BeforeValidator(_percent)]


class SheetSpec(Strict):
    edition: int = Field(default=1, ge=1)
    """A later edition draws more of the sheet's numbers in a variant."""
    parts: PointsByName | None = None
    """The parts to set, such as 2.3, each with its points or blank for the sheet's own. By default, all."""
    numbers: dict[TypedName, Any] = Field(default_factory=dict)
    """The sheet's numbers that you change. A variant does not redraw these."""


SheetsByName: Any = choice_of(SheetSpec)


class VisibilitySpec(Strict):
    hidden_checks: When = "after_published"
    """When students see the results of the functions' hidden checks."""
    written_answers: When = "after_published"
    """When they see whether a written answer is right. Any earlier, resubmitting reveals the key."""


class LimitsSpec(Strict):
    time_factor: float = Field(default=_LIMITS.time_factor, ge=0.25, le=20)
    """Multiplies every CPU limit."""
    memory_mb: int = Field(default=_LIMITS.memory_mb, ge=200, le=16_000)
    """For the student's process. Gradescope's container needs about 300 MB more."""
    deadline_seconds: float = Field(default=_LIMITS.deadline_seconds, ge=10, le=2340)
    """For a whole submission. Keep it a minute below the autograder timeout on Gradescope."""


class LateSpec(Strict):
    percent_per_day: Percent
    """Of the score, for each day or part of a day after the grace period."""
    grace_minutes: int = Field(default=0, ge=0, le=100_000)
    """Added to the student's own due date."""
    most_percent: Percent = 100
    """The penalty grows no further."""


class SubmissionsSpec(Strict):
    most: int = Field(ge=1, le=1000)
    """Further submissions are not graded, and keep the last score."""
    per_hours: int | None = Field(default=None, ge=1, le=10_000)
    """Count only the submissions of this many hours. By default, all."""


class RulesSpec(Strict):
    late: LateSpec | None = None
    submissions: SubmissionsSpec | None = None
    time_zone: TypedName | None = None
    """The course's, as in Europe/Oslo. Students are shown times in it, and otherwise in UTC."""


class CorrectionSpec(Strict):
    do: Annotated[CorrectionKind, AnySpelling]
    """Take it out of the total, give everyone its points, or accept the answer that it was released with."""
    why: TypedName = ""
    """Students see this with their mark."""


def _correction(given: Any) -> Any:
    return {"do": given} if isinstance(given, str) else given


Corrected = Annotated[
    CorrectionSpec, BeforeValidator(_correction, json_schema_input_type=CorrectionKind | CorrectionSpec)
]


class AssignmentSpec(CodeSpec):
    """An mdpgrade assignment."""

    format: int = Field(default=FORMAT, ge=1)
    """The version of this file's format."""
    title: Annotated[TypedName, Field(max_length=200)] = "Assignment"
    seed: Annotated[TypedName, Field(min_length=1), WithJsonSchema({"type": ["string", "number"]})]
    """Secret. The hidden cases and the variants are drawn from it."""
    sheets: SheetsByName = Field(default_factory=dict)
    """Built-in sheets of written questions."""
    problems: list[Any] = Field(default_factory=list, max_length=MAX_PROBLEMS)
    """Your own problems, with questions on them."""
    variant: TypedName | None = None
    """Any word: the whole class gets fresh numbers, drawn from it and the seed."""
    per_student: bool = False
    """Each student gets their own numbers, drawn from their email and the seed."""
    tolerance: float = Field(default=1e-6, ge=1e-9, le=1e-2)
    """How near a function's numbers must be, relative or absolute."""
    partial_credit: bool = True
    """With false, a function that has any mistake earns nothing."""
    mistake_costs: dict[TypedName, TypedAmount] = Field(default_factory=dict)
    """By a mistake's name, or slip or wrong-idea: the share of a function's points that it costs."""
    visibility: VisibilitySpec = Field(default_factory=VisibilitySpec)
    limits: LimitsSpec = Field(default_factory=LimitsSpec)
    rules: RulesSpec = Field(default_factory=RulesSpec)
    """Course rules, from Gradescope's record of the submission."""
    corrections: dict[TypedName, Corrected] = Field(default_factory=dict)
    """By function or part, what to do about a bad question."""
    extensions: dict[TypedName, TypedName] = Field(default_factory=dict)
    """By email, more time before the late penalty: '2 days', or a date such as '2026-10-20 23:59'."""

    @model_validator(mode="after")
    def _one_kind_of_variant(self) -> "AssignmentSpec":
        if self.variant is not None and self.per_student:
            raise fault_at("variant", "'variant' and 'per_student' exclude each other. Remove one.")
        return self
