"""What the library is given."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

# Called with the share of the work done and a short sentence. An exception raised here stops the work.
Progress = Callable[[float, str], None]


def silent(done: float, message: str) -> None:
    """Report progress to nobody."""


def portion(progress: Progress, start: float, end: float) -> Progress:
    """Progress for a step that covers `start` to `end` of the whole."""
    return lambda done, message: progress(start + (end - start) * min(done, 1.0), message)


@dataclass(frozen=True)
class Task:
    key: str
    labels: tuple[str, ...]


@dataclass(frozen=True, kw_only=True, repr=False)
class Document:
    """A report. Without a patient, each distinct text stands for one."""

    text: str
    patient: str | None = None
    codes: tuple[str, ...] = ()  # ICD codes
    text_id: int | None = field(default=None, compare=False)  # where the caller has stored it

    @property
    def digest(self) -> int:
        """A hash of the text, equal for texts that differ only in case or spacing."""
        plain = " ".join(self.text.casefold().split()).encode("utf-8", "surrogatepass")
        return int.from_bytes(hashlib.blake2b(plain, digest_size=7).digest())

    @property
    def group(self) -> str:
        return f"patient {self.patient}" if self.patient else f"text {self.digest}"


@dataclass(frozen=True, kw_only=True, repr=False)
class Example(Document):
    """A report with its final labels, by task key. It may lack any of the tasks."""

    labels: Mapping[str, str] = field(default_factory=dict)
    id: str = ""
    # False where a model had a say in how the labels were reached. They are learnt from, but score nothing.
    scorable: bool = True
