"""The files that the tutorial imports: synthetic head-CT reports, and simulated readings of some of them."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from annotation.core.atomic_files import atomic_write
from annotation.core.errors import Invalid
from annotation.synthetic import SyntheticReport, head_ct_reports
from annotation.writers.delimited import csv_text
from annotation.writers.shapes import Row
from modeling.demo.simulation import READERS

REPORTS, READ, DISPUTES_LEFT = 1000, 600, 5


def write_sample(folder: Path) -> list[Path]:
    reports = list(head_ct_reports(REPORTS))
    tables = {
        folder / "synthetic-reports.csv": _as_mpower_exports(reports),
        folder / "synthetic-readings.csv": _readings(reports[:READ]),
    }
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for path, rows in tables.items():
            with atomic_write(path) as file:
                file.write(csv_text(rows).encode())
    except OSError as error:
        raise Invalid(f"{folder} cannot be written to ({error.strerror}). Give another folder.") from None
    return list(tables)


def _as_mpower_exports(reports: Iterable[SyntheticReport]) -> Iterator[Row]:
    yield [
        "Accession Number",
        "Patient MRN",
        "Patient Name",
        "Patient Sex",
        "Exam Completed Date",
        "Report Text",
    ]
    for report in reports:
        patient = report.source_patient, report.patient_name, report.metadata["sex"]
        yield [report.source_id, *patient, report.date.isoformat(), report.text]


def _readings(reports: list[SyntheticReport]) -> Iterator[Row]:
    """Two readings of each report, and a ruling on every dispute but the first few."""
    tasks, disputes = list(reports[0].labels), 0
    yield ["id", "annotator", *tasks]
    for report in reports:
        readings = {reader.name: reader.read(report) for reader in READERS}
        disputed = {task for task in tasks if len({answers[task] for answers in readings.values()}) > 1}
        disputes += bool(disputed)
        if disputed and disputes > DISPUTES_LEFT:
            readings["final"] = {task: report.labels[task] for task in disputed}
        for name, answers in readings.items():
            yield [report.source_id, name, *(answers.get(task, "") for task in tasks)]
