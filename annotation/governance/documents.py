"""The ethics sheet and the receipt of destruction, as facts and tables for a page, a file or a terminal."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.template.loader import render_to_string
from django.utils import timezone

from annotation.governance.ethics_queries import EXPORTS, PHI_ACCESS_EVENTS
from annotation.writers.documents import PrintedTable

_OPERATOR = "The server's operator"
_BEYOND_REACH = (
    "Backups, files that people downloaded and text sent to language models are beyond Overread's reach. "
    "The audit trail is kept: it holds ids and counts, never text. People's accounts are kept too."
)
# The stored receipt counts rows by table. An ethics board reads them under these headings, in this order.
_RECORDS = {
    "annotation.Report": "Reports",
    "annotation.Patient": "Patients",
    "annotation.Original": "Original texts, with their identifiers",
    "annotation.TextVersion": "Texts as readers saw them",
    "annotation.PatientAlias": "Coded MRNs and accession numbers",
    "annotation.DocumentAlias": "Coded MRNs and accession numbers",
    "annotation.Annotation": "Readings",
    "annotation.Revision": "Readers' answers, notes and corrections",
    "annotation.Answer": "Readers' answers, notes and corrections",
    "annotation.Dispute": "Disputes and rulings",
    "annotation.DisputedTask": "Disputes and rulings",
    "annotation.Adjudication": "Disputes and rulings",
    "annotation.Ruling": "Disputes and rulings",
    "annotation.FinalLabel": "Final labels",
    "annotation.Leak": "Checks and corrections of de-identification",
    "annotation.SpanEdits": "Checks and corrections of de-identification",
    "annotation.DeidAudit": "Checks and corrections of de-identification",
    "annotation.DeidAuditItem": "Checks and corrections of de-identification",
    "annotation.Import": "Records of imported files",
    "annotation.ImportedChunk": "Records of imported files",
    "annotation.Upload": "Records of imported files",
    "annotation.MetadataChange": "Records of imported files",
    "annotation.Release": "Releases and their lists of reports",
    "annotation.ReleasedReport": "Releases and their lists of reports",
    "modeling.ModelVersion": "Models and word vectors",
    "modeling.VectorFile": "Models and word vectors",
    "annotation.Suggestion": "Models' suggestions",
    "modeling.Prompt": "Prompts and requests to language models",
    "modeling.PromptExample": "Prompts and requests to language models",
    "modeling.PromptCall": "Prompts and requests to language models",
    "modeling.Scorecard": "Models' scores and experiments",
    "modeling.Experiment": "Models' scores and experiments",
    "modeling.ExperimentCell": "Models' scores and experiments",
    "annotation.Task": "Questions",
    "annotation.Guideline": "Versions of the guideline",
    "annotation.Membership": "People's roles in the study",
}
_OTHER_RECORDS = "Working records, such as batches, reading queues and counts"


@dataclass
class Sheet:
    heading: str
    title: str
    # A fact that nobody has given is None, and is shown as a blank.
    facts: dict[str, str | None]
    tables: list[PrintedTable]
    warnings: list[str] = field(default_factory=list)

    def as_html(self) -> bytes:
        return render_to_string("ethics/file.html", {"sheet": self}).encode()

    def as_text(self) -> str:
        facts = "\n".join(f"{name}: {value or 'not given'}" for name, value in self.facts.items())
        parts = [
            f"{self.heading}: {self.title}",
            *self.warnings,
            facts,
            *map(PrintedTable.as_text, self.tables),
        ]
        return "\n\n".join(filter(None, parts))


def ethics_document(sheet: Mapping[str, Any]) -> Sheet:
    warnings = ["This study holds synthetic data, not patients' records."] if sheet["synthetic"] else []
    if sheet["retention_passed"]:
        warnings.append(
            f"The retention date, {sheet['retain_until']}, has passed, and the data is still held."
        )
    facts = {
        "Protocol number": sheet["protocol"] or None,
        "Keep until": sheet["retain_until"] and str(sheet["retain_until"]),
        "State": f"Closed since {_moment(sheet['closed_at'])}" if sheet["closed_at"] else "Open",
        "Created": _moment(sheet["created_at"]),
        "Reports": f"{sheet['reports']:,}",
        "Patients": f"{sheet['patients']:,}, counting a report with no MRN as one",
        "Patients withdrawn": f"{sheet['withdrawals']:,}{_unmatched(sheet['unmatched_withdrawals'])}",
        "Metadata columns": ", ".join(sheet["metadata"]) or "None",
        "This sheet was made": _moment(sheet["made_at"]),
    }
    held = PrintedTable(
        "fields",
        "Fields that could identify a patient",
        ["What", "How it is kept", "Held"],
        [[each["title"], each["kept"], each["count"] or "None"] for each in sheet["held"]],
        words=2,
        notes=["The rest is labels, predictions, counts, settings, and who did what and when."],
    )
    members = PrintedTable(
        "members",
        "Who has access",
        ["Person", "Roles", "Access"],
        [[m["name"], ", ".join(m["roles"]), _access_of(m)] for m in sheet["members"]],
        words=3,
        notes=["The server's operator holds the keys, and so can read everything."],
        empty="The study has no members. The server's operator holds the keys, and so can read everything.",
    )
    return Sheet("Ethics sheet", sheet["title"], facts, [held, members, *_access(sheet)], warnings)


def _unmatched(count: int) -> str:
    numbers = f"{count:,} record number{'s' * (count != 1)}"
    return f", not counting {numbers} that matched no report, which imports will leave out" if count else ""


def _access_of(member: Mapping[str, Any]) -> str:
    return "Yes" if member["active"] else "No: the account is disabled" if member["disabled"] else "Ended"


def receipt_document(receipt: Mapping[str, Any]) -> Sheet:
    finished = receipt["finished_at"]
    facts = {
        "Study": receipt["study"],
        "Protocol number": receipt["protocol"] or None,
        "Keep until": receipt["retain_until"],
        "Asked for": f"{_moment(receipt['asked_at'])}, by {receipt['asked_by'] or _OPERATOR.lower()}",
        "Finished": _moment(finished) if finished else "Not yet",
        "Reports erased": f"{receipt['rows'].get('annotation.Report', 0):,} of {receipt['reports']:,}",
        "Files erased": f"{receipt['files']:,}, of {receipt['file_bytes']:,} bytes",
    }
    if finished:
        facts |= {
            "The database": receipt["scrubbing"],
            "Not erased": _BEYOND_REACH,
            "Checksum in the audit trail": receipt["sha256"],
        }
    warnings = [] if finished else ["The destruction has not finished, so this is not yet a receipt."]
    if backups := ", ".join(receipt["backups"]):
        warnings.append(
            f"Backups made before an upgrade still held this study: {backups}. "
            "The server's operator must delete them from the data folder."
        )
    tables = [_erased(receipt["rows"]), *_access(receipt)]
    return Sheet("Receipt of destruction", receipt["title"], facts, tables, warnings)


def _erased(rows: Mapping[str, int]) -> PrintedTable:
    counts = Counter[str]()
    for label, count in rows.items():
        counts[_RECORDS.get(label, _OTHER_RECORDS)] += count
    kinds = dict.fromkeys([*_RECORDS.values(), _OTHER_RECORDS])
    return PrintedTable(
        "rows",
        "What was erased",
        ["What", "Records"],
        [[kind, counts[kind]] for kind in kinds if counts[kind]],
    )


def _access(record: Mapping[str, Any]) -> list[PrintedTable]:
    sights = PrintedTable(
        "sights",
        "Who saw originals or identifiers",
        ["Person", "What", "First", "Last", "Times", "Reports"],
        [
            [s["actor"] or _OPERATOR, PHI_ACCESS_EVENTS[s["event"]], _moment(s["first"]), _moment(s["last"]),
             s["times"], s["reports"] or None]
            for s in record["sights"]
        ],
        words=4,
        empty="Nobody has opened an original through Overread.",
    )  # fmt: skip
    said = {True: "Yes", False: "No", None: None}
    exports = PrintedTable(
        "exports",
        "Who exported",
        ["Person", "When", "What", "Text", "Hospital ids", "Reports"],
        [
            [e["actor"] or _OPERATOR, _moment(e["at"]), EXPORTS[e["event"]], said[e["text"]],
             said[e["source_ids"]], e["reports"]]
            for e in record["exports"]
        ],
        words=5,
        empty="Nobody has exported anything.",
    )  # fmt: skip
    transfers = PrintedTable(
        "transfers",
        "What was sent to language models",
        ["Person", "To", "Model", "First", "Last", "De-identified", "Reports", "Examples"],
        [
            [t["actor"] or _OPERATOR, f"{t['endpoint']}, at {t['host']}", t["model"], _moment(t["first"]),
             _moment(t["last"]), said[t["deidentified"]], t["reports"], t["examples"]]
            for t in record["transfers"]
        ],
        words=6,
        notes=[
            "Only text as readers see it is sent. Reports are counted just before they leave, so a run that "
            "was stopped may have sent fewer. Examples are labelled reports that go with every request.",
            *map(_consent, record["consents"]),
        ],
        empty=" ".join(["No report has been sent to a language model.", *map(_consent, record["consents"])]),
    )  # fmt: skip
    return [sights, exports, transfers]


def _consent(consent: Mapping[str, Any]) -> str:
    did = "consented to" if consent["given"] else "withdrew consent to"
    return (
        f"On {_moment(consent['at'])}, {consent['actor'] or _OPERATOR.lower()} {did} sending "
        f"{consent['host']} text that is not de-identified."
    )


def _moment(when: datetime | str) -> str:
    moment = datetime.fromisoformat(when) if isinstance(when, str) else when
    return f"{timezone.localtime(moment):%Y-%m-%d %H:%M %Z}"
