from celery import shared_task

from annotation.jobs.running import run


@shared_task(name="overread.run_job")  # type: ignore[untyped-decorator]
def run_job(job_id: int) -> None:
    run(job_id)
