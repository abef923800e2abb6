"""What an import understood of its files and what it left out, so that a person can check it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

# A folder may hold thousands of files, each with names of its own.
_MOST_LISTED = 200
_LONGEST_NAME = 80
_ROLE_TITLES = {
    "id": "Report id from",
    "annotator": "Reader from",
    "icd": "ICD codes from",
    "identifying": "Identifiers from",
    "other": "Also read",
}


def _extend(listed: list[str], names: Iterable[str]) -> None:
    for name in names:
        if name and len(listed) < _MOST_LISTED and (short := name[:_LONGEST_NAME]) not in listed:
            listed.append(short)


@dataclass(repr=False)
class Understanding:
    """The readers of one import fill this in together. It holds names and counts, and no cell's value."""

    formats: list[str] = field(default_factory=list)
    encodings: list[str] = field(default_factory=list)
    # The columns or fields that were read, by role: "id", "text", "patient", "annotator" and so on.
    columns: dict[str, list[str]] = field(default_factory=dict)
    # The columns that were read for each task, by its key.
    tasks: dict[str, list[str]] = field(default_factory=dict)
    unused_columns: list[str] = field(default_factory=list)
    # How many results, segments or other parts were left out, by kind.
    left_out: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    # These three are filled for a file of labels.
    annotators: list[str] = field(default_factory=list)
    readings: int = 0
    final_labels: int = 0

    def __post_init__(self) -> None:
        self._counting = True

    def recognise(self, format_name: str) -> None:
        _extend(self.formats, [format_name])

    def decoded_as(self, encoding: str) -> None:
        _extend(self.encodings, [encoding])

    def use(self, role: str, *names: str) -> None:
        if any(names):
            _extend(self.columns.setdefault(role, []), names)

    def use_for_task(self, key: str, *names: str) -> None:
        _extend(self.tasks.setdefault(key, []), names)

    def leave_columns(self, names: Iterable[str]) -> None:
        _extend(self.unused_columns, names)

    def leave_out(self, kind: str, count: int = 1) -> None:
        """Count a part that was not imported. `kind` is a plural phrase, such as "ZDS segments"."""
        if self._counting:
            if kind not in self.left_out and len(self.left_out) >= _MOST_LISTED:
                kind = "other parts"
            self.left_out[kind] = self.left_out.get(kind, 0) + count

    def note(self, sentence: str) -> None:
        if len(self.notes) < _MOST_LISTED and sentence not in self.notes:
            self.notes.append(sentence)

    def count_labels(self, readings: Sequence[str], final_labels: int) -> None:
        """`readings` has the annotator of each."""
        _extend(self.annotators, dict.fromkeys(readings))
        self.readings, self.final_labels = len(readings), final_labels

    def facts(self, *, with_columns: bool = True) -> list[tuple[str, str]]:
        """Titles and values, as the page and the command show them."""
        lists = [("Read as", self.formats), ("Encoding", self.encodings)]
        if with_columns:
            lists += [
                (_ROLE_TITLES.get(role, f"{role.capitalize()} from"), names)
                for role, names in self.columns.items()
            ]
            lists += [(f"Answers to {key} from", names) for key, names in self.tasks.items()]
            lists.append(("Columns left out", self.unused_columns))
        lists.append(("Readers", self.annotators))
        facts = [(title, ", ".join(values)) for title, values in lists if values]
        if self.readings or self.final_labels:
            facts += [("Readings", f"{self.readings:,}"), ("Final labels", f"{self.final_labels:,}")]
        if self.left_out:
            facts.append(
                ("Left out", "; ".join(f"{kind}: {count:,}" for kind, count in self.left_out.items()))
            )
        return facts

    def stop_counting(self) -> None:
        """Stop counting what is left out.

        Call it after the first pass, since files are read more than once.
        """
        self._counting = False
