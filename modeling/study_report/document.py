"""The parts together: as one HTML file, as a zip of CSV tables, and as JSON."""

import io
import tomllib
import zipfile
from base64 import b64encode
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime
from importlib.metadata import version
from importlib.resources import files
from itertools import count
from typing import Any

from django.template.loader import render_to_string
from django.utils import timezone

from annotation.writers.documents import PrintedTable
from modeling.study_report import (
    agreement,
    cohort,
    deidentification,
    flow,
    language,
    prevalence,
    readers,
    scores,
    second_reader,
)
from modeling.study_report.parts import Blank, Part, Subject

_PARTS = (flow, cohort, deidentification, readers, second_reader, agreement, language, scores, prevalence)
_CHECKLISTS = tomllib.loads(files(__package__).joinpath("checklists.toml").read_text(encoding="utf-8"))
_FOR_LANGUAGE_MODELS = "TRIPOD-LLM"


@dataclass(frozen=True)
class StudyReport:
    subject: Subject
    parts: list[Part]
    made_at: datetime

    @classmethod
    def of(cls, subject: Subject) -> "StudyReport":
        parts = [module.part(subject) for module in _PARTS]
        return cls(subject, [part for part in parts if part], timezone.localtime())

    @property
    def tables(self) -> list[PrintedTable]:
        return [table for part in self.parts for table in part.tables if table.rows]

    @property
    def methods(self) -> str:
        pieces = (piece for part in self.parts for piece in part.methods)
        return " ".join(f"[{piece}]" if isinstance(piece, Blank) else piece for piece in pieces)

    def as_html(self) -> bytes:
        numbers = count(1)
        unused = () if language.prompt_behind(self.subject.source) else (_FOR_LANGUAGE_MODELS,)
        sections = [
            {
                "part": part,
                "serves": _items(_CHECKLISTS["parts"].get(part.name, {}), unused) if part.done else "",
                "tables": [
                    (table, next(numbers) if table.rows else None, b64encode(_for_excel(table)).decode())
                    for table in part.tables
                ],
            }
            for part in self.parts
        ]
        context = {
            "study": self.subject.study,
            "simulated": readers.has_simulated_readers(self.subject.study),
            "document": self,
            "version": version("overread"),
            "sections": sections,
            "has_methods": bool(self.methods),
            "for_authors": {
                topic: named
                for topic, items in _CHECKLISTS["authors"].items()
                if (named := _items(items, unused))
            },
            "editions": [edition for name, edition in _CHECKLISTS["editions"].items() if name not in unused],
        }
        return render_to_string("study_report/report.html", context).encode()

    def as_zip(self) -> bytes:
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("report.html", self.as_html())
            for number, table in enumerate(self.tables, 1):
                archive.writestr(f"table-{number:02}-{table.name}.csv", _for_excel(table))
        return content.getvalue()

    def as_json(self) -> dict[str, Any]:
        tables = {}
        for table in self.tables:
            columns, rows = table.flat()
            tables[table.name] = {
                "title": table.title,
                "columns": columns,
                "rows": rows,
                "notes": table.notes,
            }
        return {
            "study": self.subject.study.slug,
            "synthetic": self.subject.study.synthetic,
            "made_at": self.made_at.isoformat(timespec="seconds"),
            "min_cell": self.subject.min_cell,
            "methods": self.methods,
            "tables": tables,
        }


def _items(by_checklist: Mapping[str, str], unused: Collection[str]) -> str:
    return "; ".join(
        f"{checklist} {items}" for checklist, items in by_checklist.items() if checklist not in unused
    )


def _for_excel(table: PrintedTable) -> bytes:
    """Encode CSV with a byte-order mark, without which Excel reads UTF-8 in the local code page."""
    return b"\xef\xbb\xbf" + table.as_csv()
