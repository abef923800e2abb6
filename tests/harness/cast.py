"""The same people in every test, and short ways for them to act through the real services."""

import io
from contextlib import contextmanager
from itertools import count

from django.core.management import call_command
from django.db import transaction
from django.test import Client
from rest_framework.test import APIClient

from annotation import schemes
from annotation.accounts import services as accounts
from annotation.adjudication import services as adjudication
from annotation.core.locking import lock
from annotation.core.permissions import OPERATOR
from annotation.formats.record import Record
from annotation.importing.outside_labels import OutsideLabels, record_labels
from annotation.importing.reports import add_reports
from annotation.jobs.dispatch import run_jobs as run_jobs
from annotation.models import Batch, Report, User
from annotation.reading import claiming, submitting
from annotation.studies import members
from annotation.studies import services as studies

_numbers = count(1)


@contextmanager
def locked(study):
    """For calling a step of a service by itself."""
    with transaction.atomic():
        lock(study)
        yield


class Cast:
    """A study with `lead`, the annotators `ann` and `bob`, `judge`, `analyst`, and an `outsider`."""

    def __init__(self, scheme="head-ct", slug=None, **settings):
        slug = slug or (scheme if isinstance(scheme, str) else "own")
        scheme = schemes.built_in(scheme) if isinstance(scheme, str) else scheme
        settings = {"retrain_every": 0, "rules": False, **settings}
        self.study = studies.create_study(actor=OPERATOR, slug=slug, scheme=scheme, **settings)
        self.lead = self.join("lead", "lead")
        self.ann = self.join("ann", "annotator")
        self.bob = self.join("bob", "annotator")
        self.judge = self.join("judge", "adjudicator")
        self.analyst = self.join("analyst", "analyst")
        self.outsider = accounts.ensure_user(actor=OPERATOR, name="outsider")

    def join(self, name, *roles):
        return members.add_member(actor=OPERATOR, study=self.study, name=name, roles=roles).user

    def administrator(self):
        return User.objects.get_or_create(username="admin", is_superuser=True)[0]

    def configure(self, **settings):
        studies.update_settings(actor=OPERATOR, study=self.study, **settings)

    def add_reports(self, reports=1, queue=True, **fields):
        """`reports` is a number, or a list of texts or Records. `fields` go into each Record that is made."""
        if isinstance(reports, int):
            reports = [f"No acute hemorrhage. Series {next(_numbers)} reviewed." for _ in range(reports)]
        records = [
            r if isinstance(r, Record) else Record(source_id=f"s{next(_numbers)}", text=r, **fields)
            for r in reports
        ]
        batch = None
        if queue:
            batch = self.study.batches.create(
                name="Import", method=Batch.Method.IMPORT, readers=self.study.readers
            )
        stored = add_reports(actor=OPERATOR, study=self.study, records=records, queue=queue, batch=batch)
        found = Report.objects.select_related("patient").in_bulk([result.report_id for result in stored])
        return [found.get(result.report_id) for result in stored]

    def answers(self, keys=None, **labels):
        """The first label of each task, but for those given."""
        scheme = self.study.scheme
        return {key: labels.get(key, next(iter(scheme[key].names))) for key in keys or scheme}

    def claim(self, user):
        return claiming.claim_next(actor=user, study=self.study)

    def submit(self, user, seat, unsure=False, note="", marks=(), **labels):
        given = submitting.Reading(self.answers(seat.tasks, **labels), unsure, note, marks)
        return submitting.submit(actor=user, study=self.study, assignment_id=seat.pk, reading=given)

    def read(self, user, **labels):
        """Read the next report, giving its Annotation."""
        return self.submit(user, self.claim(user), **labels)

    def correct(self, annotation, **labels):
        given = submitting.Reading(self.answers(annotation.assignment.tasks, **labels))
        return submitting.correct(
            actor=annotation.annotator,
            study=self.study,
            assignment_id=annotation.assignment_id,
            reading=given,
        )

    def rule(self, report, by=None, note="", **labels):
        report.refresh_from_db()
        return adjudication.adjudicate(
            actor=by or self.judge,
            study=self.study,
            report=report,
            answers=labels,
            revision=report.revision,
            note=note,
        )

    def import_labels(self, report, annotator=None, **labels):
        entry = OutsideLabels(report.pk, labels, annotator.pk if annotator else None)
        return record_labels(actor=OPERATOR, study=self.study, entries=[entry])[0]

    def url(self, path=""):
        return f"/studies/{self.study.slug}/{path}"

    def api_url(self, path=""):
        return f"/api/v1/studies/{self.study.slug}/{path}"

    def browser(self, user):
        client = Client()
        client.force_login(user)
        return client

    def api(self, user):
        token = accounts.create_token(actor=OPERATOR, user=user)
        client = APIClient()
        client.credentials(HTTP_AUTHORIZATION=f"Bearer {token}")
        return client


def finals(report):
    """Task key to (label, source)."""
    labels = report.final_labels.filter(current=True).values_list("task__key", "label", "source")
    return {key: (label, source) for key, label, source in labels}


def state(report):
    report.refresh_from_db()
    return report.state


def command(name, *arguments):
    """Run `overread NAME ...` in this process, giving its standard output. A refusal is a CommandError."""
    output = io.StringIO()
    call_command(name.replace("-", "_"), *map(str, arguments), stdout=output, stderr=io.StringIO())
    return output.getvalue()
