"""What every kind of question can do."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Protocol

from annotation.questions.variables import Variable, no_or_yes

if TYPE_CHECKING:
    from annotation.stats.inputs import TaskData
    from annotation.stats.ratings import Ratings
    from annotation.stats.shapes import Coefficients, Details

Value = str | list[str] | int | float | None
# Answers by task key, as JSON carries them. A question that does not apply has no entry.
Values = Mapping[str, Value]

NOT_STATED = "not stated"


class BadAnswer(ValueError):
    """An answer that its question does not allow. The message is a sentence for whoever gave it."""


class BadSetting(ValueError):
    """A fault in a question's settings. The message goes on from "Task 3"."""


@dataclass(frozen=True)
class Condition:
    """A question applies only when the question `task` is answered with any of `labels`."""

    task: str
    labels: tuple[str, ...]


class Titled(Protocol):
    @property
    def key(self) -> str: ...

    @property
    def title(self) -> str: ...


def titles_with_keys(questions: Iterable[Titled]) -> str:
    """Questions for a message after which a person may have to type a key: “Acute bleed” (bleed)."""
    return ", ".join(f"“{question.title}” ({question.key})" for question in questions)


class Summary(NamedTuple):
    """A way to roll a patient's answers up into one value, which would answer the question `shape`."""

    shape: "Question"
    of: Callable[[Sequence[Any]], Value]


@dataclass(frozen=True, kw_only=True)
class Question(ABC):
    key: str
    title: str
    # Label names by code, in the scheme's order. Empty for a kind that has no labels.
    names: Mapping[str, str] = field(default_factory=dict)
    show_if: Condition | None = None

    kind: ClassVar[str]
    # What a page calls the kind.
    caption: ClassVar[str]
    # The keys that a scheme may give this kind, besides those that every kind takes. Each is also a field.
    settings: ClassVar[tuple[str, ...]] = ()
    # The fewest labels that it needs. A kind with 0 takes none.
    fewest_labels: ClassVar[int] = 0
    # Whether an answer is free text, which is de-identified and kept out of default exports.
    may_identify: ClassVar[bool] = False
    # Whether a stored label is one of the scheme's codes, so that answers can be cross-tabulated.
    categorical: ClassVar[bool] = False
    # Whether an answer may hold several labels, so that a file may give it a column for each.
    takes_several: ClassVar[bool] = False
    # The type of its column in a table, and of its value in a release's card.
    cell_type: ClassVar[type] = str
    feature: ClassVar[tuple[str, str]] = ("dtype", "string")

    def check(self) -> None:  # noqa: B027
        """Raise `BadSetting` unless the settings, which are as a user gave them, make sense."""

    @abstractmethod
    def encode(self, value: object) -> str:
        """The label to store for a value, or `BadAnswer`. It is never empty."""

    @abstractmethod
    def store(self, value: Any) -> str:
        """The label of a value that has been checked, or that `decode` gave."""

    @abstractmethod
    def decode(self, label: str) -> Value:
        """The value of a stored label."""

    @abstractmethod
    def parse(self, cell: str, code_of: Callable[[str], str]) -> Value:
        """The value that a file's cell gives, still to be checked, or `BadAnswer`, which never quotes it.

        The cell is not blank. `code_of` gives the code that some words stand for, or "".
        """

    @abstractmethod
    def json_schema(self) -> dict[str, Any]:
        """The JSON Schema of a value. `encode` has the last word on whether one is allowed."""

    @property
    @abstractmethod
    def how_to_answer(self) -> str:
        """What a language model is told of a value. Any labels are listed after it."""

    @abstractmethod
    def display(self, label: str) -> str:
        """A stored label in a reader's words."""

    def cell(self, value: Value) -> str | int | float:
        """A value as one cell of a table."""
        assert not isinstance(value, list)
        return NOT_STATED if value is None else value

    def whole(self) -> Variable:
        """Describes the one column that `cell` fills."""
        return Variable(self.key, self.title, self.cell_type, self.names)

    def variables(self) -> list[Variable]:
        """Its columns in a table for analysis, where "not stated" must differ from "not asked"."""
        stated = no_or_yes(f"{self.key}_stated", f"{self.title}: stated", lambda value: value is not None)
        return [self.whole(), stated]

    def summaries(self) -> dict[str, Summary]:
        """By name, how a patient's answers roll up, besides to the first."""
        return {}

    def codes(self, label: str) -> Sequence[str]:
        """The codes of the scheme's labels that a stored label holds."""
        return ()

    def pattern(self, codes: Sequence[str]) -> str:
        """A regular expression for the stored labels that hold any of these codes."""
        raise NotImplementedError

    def agree(self, first: str, second: str) -> bool:
        return self.compared_as(first) == self.compared_as(second)

    def compared_as(self, label: str) -> Hashable:
        """A key for comparing answers: two agree when their keys are equal."""
        return label

    def consensus(self, labels: Sequence[str], needed: int) -> str | None:
        """The final label, if at least `needed` of these answers agree. That is more than half of them."""
        commonest, count = Counter(map(self.compared_as, labels)).most_common(1)[0]
        return (
            min(each for each in labels if self.compared_as(each) == commonest) if count >= needed else None
        )

    def gap(self, labels: Sequence[str]) -> int:
        """How far apart answers are. The widest gaps come first in the adjudicators' queue."""
        return int(bool(labels) and self.consensus(labels, len(labels)) is None)

    # A kind imports its statistics inside these two, to keep NumPy out of a web process's start-up.
    def coefficients(self, ratings: "Ratings", labels: Sequence[str]) -> "Coefficients":
        """The kind's measures besides percent agreement. A rating is a place among the stored `labels`."""
        return {}

    def details(self, task: "TaskData") -> "Details":
        """What is reported for the whole task, and not for each pair of readers too."""
        return {}
