from typing import Any

from django.core.management.base import CommandParser

from annotation.core.errors import NotFound
from annotation.core.permissions import OPERATOR
from annotation.jobs import services
from annotation.jobs.api import JobSerializer, ListedJobSerializer
from annotation.jobs.queries import jobs_of
from annotation.management.base import ActionCommand, study_actions
from annotation.models import Job, Study


class Command(ActionCommand):
    help = "List a study's background jobs, or cancel or retry one."

    def add_arguments(self, parser: CommandParser) -> None:
        action = study_actions(parser)
        action("list", "print the jobs, oldest first").add_argument("--state", choices=Job.State.values)
        action("cancel", "stop a job at its next step").add_argument("job", type=int)
        action("retry", "queue a failed or cancelled job again").add_argument("job", type=int)

    def _list(self, study: Study, options: dict[str, Any]) -> None:
        rows = ListedJobSerializer(jobs_of(study, options["state"] or "").order_by("pk"), many=True).data
        self.print_rows(options, "jobs", rows, "id", "state", "title", "error")

    def _cancel(self, study: Study, options: dict[str, Any]) -> None:
        services.cancel(actor=OPERATOR, study=study, job=_job(study, options))
        self.print_facts(options, JobSerializer(_job(study, options)).data)

    def _retry(self, study: Study, options: dict[str, Any]) -> None:
        services.retry(actor=OPERATOR, study=study, job=_job(study, options))
        self.print_facts(options, JobSerializer(_job(study, options)).data)


def _job(study: Study, options: dict[str, Any]) -> Job:
    if (job := study.jobs.filter(pk=options["job"]).first()) is None:
        raise NotFound("This study has no such job.")
    return job
