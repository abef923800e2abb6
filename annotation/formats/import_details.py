"""An import's choices and findings. It is encrypted, since a file may be named after a patient."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from annotation.formats.label_choices import LabelChoices
from annotation.formats.layouts import Choices
from annotation.formats.mappings import SavedMapping
from annotation.formats.table import column_key
from annotation.formats.understanding import Understanding


@dataclass(frozen=True, repr=False)
class ImportDetails:
    files: Sequence[str] = ()
    file_count: int = 0
    # Whether an upload is to wait, once checked, until a lead has seen what was understood.
    review: bool = False
    choices: Choices = field(default_factory=Choices)
    label_choices: LabelChoices = field(default_factory=LabelChoices)
    # The name of an outside model, and whether readers are to see its suggestions.
    model: str = ""
    show: bool = False
    questions: Sequence[str] = ()
    understood: Understanding = field(default_factory=Understanding)
    mappings: Sequence[SavedMapping] = ()
    error: str = ""
    # How many reports were labelled or changed while the import was being undone, and so stayed.
    kept_by_undo: int = 0

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> "ImportDetails":
        saved = saved if "understood" in saved else _from_release_1(saved)
        parts: dict[str, Any] = {
            "choices": Choices.from_json(saved["choices"]),
            "label_choices": LabelChoices(**saved["label_choices"]),
            "understood": Understanding(**saved["understood"]),
            "mappings": [SavedMapping.from_json(mapping) for mapping in saved["mappings"]],
        }
        return cls(**{**saved, **parts})


def _from_release_1(saved: Mapping[str, Any]) -> dict[str, Any]:
    chosen = saved.get("choices", {})
    columns = [column_key(name) for name in Choices.from_json(chosen).names()]
    return {
        name: saved[name] for name in ("files", "file_count", "model", "show", "error") if name in saved
    } | {
        "review": saved.get("review_columns", False) and not chosen,
        "choices": chosen,
        "label_choices": {"id": saved.get("id_column", "")},
        "questions": [saved["question"]] if saved.get("question") else [],
        "understood": {name: saved.get(name, []) for name in ("formats", "notes")},
        "mappings": [{"columns": columns, "choices": chosen}] if chosen else [],
    }
