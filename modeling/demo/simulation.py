"""Takes a synthetic study through import, double reading, adjudication and training, by the services."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from random import Random

from django.db import transaction

from annotation.adjudication import services as adjudication
from annotation.adjudication.queries import disputed_keys
from annotation.core.chunks import chunked
from annotation.core.errors import UserError
from annotation.core.permissions import OPERATOR
from annotation.formats.record import Record
from annotation.importing.outside_labels import OutsideLabels, record_labels
from annotation.importing.reports import add_reports
from annotation.jobs.dispatch import run_jobs
from annotation.models import Batch, Job, Role, Split, Study, SuggestionPolicy, User
from annotation.reading.claiming import claim_next
from annotation.reading.submitting import Reading, submit
from annotation.schemes import built_in
from annotation.studies import members
from annotation.studies import services as studies
from annotation.synthetic import SimulatedReader, SyntheticReport
from modeling.training.services import request_training

READERS = (
    SimulatedReader("simulated-reader-1", slip_rate=0.01, hedge_rate=0.3),
    SimulatedReader("simulated-reader-2", slip_rate=0.02, hedge_rate=0.4),
)
READ_ONE_BY_ONE = 20
DISPUTES_LEFT = 15
GUIDED_REPORTS = 5
# Smaller than the defaults, so that a laptop serves the demo within a minute or so.
TRAINING = {"model": "nam", "width": 100, "max_epochs": 15}


@dataclass(frozen=True)
class DemoStudy:
    scheme: str
    title: str
    generate: Callable[[int], Iterator[SyntheticReport]]
    # How many reports are read already, wait for a reader, and lie in the pool.
    read: int
    to_read: int
    pool: int


class Simulation:
    def __init__(self, plan: DemoStudy) -> None:
        self.plan = plan
        self.study = studies.create_study(
            actor=OPERATOR, slug=plan.scheme, scheme=built_in(plan.scheme), title=plan.title, synthetic=True
        )
        self.rng = Random(0)
        self.truth: dict[int, SyntheticReport] = {}

    def run(self, progress: Callable[[str], None]) -> Study:
        plan, study = self.plan, self.study
        reports = list(plan.generate(plan.read + plan.to_read + plan.pool))
        self.rng.shuffle(reports)
        guided = self._clear_cases(reports)
        reports = [report for report in reports if report.source_patient not in guided]

        progress(f"{plan.title}: importing and de-identifying reports")
        read = self._import(reports[: plan.read], self._batch("First batch"))
        # Only a train report may show a suggestion, and under this policy it is sure to.
        batch = self._batch("Warm-up, with suggestions", suggestion_policy=SuggestionPolicy.ALL)
        waiting = self._import(list(guided.values()), batch, split=Split.TRAIN)
        waiting += self._import(reports[plan.read :][: plan.to_read], self._batch("Second batch"))
        self._import(reports[plan.read + plan.to_read :], batch=None)

        progress(f"{plan.title}: simulating two readers and an adjudicator")
        for reader in READERS:
            # Most readings come in bulk, for speed. The rest give the overview a pace to show.
            self._record_readings(reader, read[READ_ONE_BY_ONE:])
            self._read_from_queue(reader, READ_ONE_BY_ONE)
        # With one reading in place, the visitor's own makes a final label or a dispute at once.
        self._record_readings(READERS[0], waiting)
        self._adjudicate()

        progress(f"{plan.title}: training word2vec and the attention model, then pre-annotating")
        request_training(actor=OPERATOR, study=study, choices=TRAINING)
        run_jobs()
        if failed := study.jobs.filter(state=Job.State.FAILED).first():
            raise UserError(f"{failed.title} failed. {failed.error}")
        return study

    def _clear_cases(self, reports: Sequence[SyntheticReport]) -> dict[str, SyntheticReport]:
        """By patient, a few reports with plainly stated findings, on which a heatmap has much to show."""
        plain = sorted((r for r in reports[:50] if not r.hedges), key=_findings, reverse=True)
        return {report.source_patient: report for report in plain[:GUIDED_REPORTS]}

    def _batch(self, name: str, **fields: str) -> Batch:
        return self.study.batches.create(
            name=name, method=Batch.Method.IMPORT, readers=self.study.readers, **fields
        )

    def _import(self, reports: list[SyntheticReport], batch: Batch | None, split: str = "") -> list[int]:
        report_ids: list[int] = []
        for chunk in chunked(reports):
            records = [_record(report, split) for report in chunk]
            results = add_reports(
                actor=OPERATOR, study=self.study, records=records, queue=bool(batch), batch=batch
            )
            stored = {r.report_id: report for r, report in zip(results, chunk, strict=True) if r.report_id}
            self.truth |= stored
            report_ids += stored
        return report_ids

    def _member(self, name: str, role: Role) -> User:
        return members.add_member(actor=OPERATOR, study=self.study, name=name, roles=[role.value]).user

    def _record_readings(self, reader: SimulatedReader, report_ids: list[int]) -> None:
        user = self._member(reader.name, Role.ANNOTATOR)
        for chunk in chunked(report_ids):
            entries = [OutsideLabels(pk, reader.read(self.truth[pk]), user.pk) for pk in chunk]
            record_labels(actor=OPERATOR, study=self.study, entries=entries)

    @transaction.atomic
    def _read_from_queue(self, reader: SimulatedReader, count: int) -> None:
        user = self._member(reader.name, Role.ANNOTATOR)
        for _ in range(count):
            if seat := claim_next(actor=user, study=self.study):
                reading = Reading(reader.read(self.truth[seat.round.report_id]))
                seconds = self.rng.uniform(15, 70)
                submit(actor=user, study=self.study, assignment_id=seat.pk, reading=reading, seconds=seconds)

    @transaction.atomic
    def _adjudicate(self) -> None:
        user = self._member("simulated-adjudicator", Role.ADJUDICATOR)
        disputes = self.study.disputes.select_related("report").prefetch_related("tasks").order_by("pk")
        for dispute in list(disputes)[DISPUTES_LEFT:]:
            labels = self.truth[dispute.report_id].labels
            adjudication.adjudicate(
                actor=user,
                study=self.study,
                report=dispute.report,
                answers={key: labels[key] for key in disputed_keys(self.study, dispute)},
                revision=dispute.report.revision,
            )


def _findings(report: SyntheticReport) -> int:
    return sum(map(int, report.labels.values()))


def _record(report: SyntheticReport, split: str) -> Record:
    return Record(
        source_id=report.source_id,
        text=report.text,
        source_patient=report.source_patient,
        split=split,
        date=report.date,
        icd_codes=report.codes,
        metadata=report.metadata,
        identifiers=(("PATIENT", report.patient_name),),
    )
