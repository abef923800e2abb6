"""Telling a study's webhooks of an event. `annotation.webhooks` sends the messages later."""

from django.db.models import QuerySet

from annotation.models import Job, Webhook


def announce(study_id: int, event: str, **data: object) -> None:
    """Queue an event's messages, in the change's transaction. `data` holds ids and counts, never text."""
    for webhook in Webhook.objects.filter(study=study_id, active=True):
        if event in webhook.events:
            webhook.messages.create(event=event, data=data)


def announce_finished(jobs: QuerySet[Job]) -> None:
    """Announce these jobs' end, without their title, result or error, which may name a file or a model."""
    for job in jobs.defer("result", "arguments"):
        counts = {"done": job.done, "total": job.total}
        announce(job.study_id, Webhook.Event.JOB, job=job.pk, kind=job.handler, state=job.state, **counts)
