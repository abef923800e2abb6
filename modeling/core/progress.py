import time

from annotation.jobs.running import JobRun
from modeling.ml.data import Progress

STEPS = 1000
_SECONDS_BETWEEN_WRITES = 0.5


def progress_of(run: JobRun) -> Progress:
    """Writes the library's progress to the job's row, which is also how a cancelled job comes to stop."""
    written = -_SECONDS_BETWEEN_WRITES

    def report(done: float, message: str) -> None:
        nonlocal written
        if time.monotonic() - written >= _SECONDS_BETWEEN_WRITES:
            run.progress(round(done * STEPS), STEPS, message)
            written = time.monotonic()

    return report
