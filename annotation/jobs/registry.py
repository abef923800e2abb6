"""The kinds of job. A row stores its kind's name, so code can move without breaking jobs that wait."""

from collections.abc import Callable
from dataclasses import dataclass

from django.db.models import Q

from annotation.core.errors import Conflict
from annotation.models import Job

_BY_STORED_NAME: dict[str, "JobKind"] = {}


@dataclass(frozen=True)
class JobKind:
    """A kind of job, registered when it is created. `name` is stored in databases, so it never changes."""

    name: str
    # The path of a function that takes a `JobRun`. Only a worker imports it, since it may need torch.
    function: str
    queue: str = Job.Queue.QUICK
    # Gives a sentence if this job, having failed or been cancelled, must not be run again.
    why_not_retriable: Callable[[Job], str] = lambda job: ""
    # What release 1.0 stored in place of the name.
    old_name: str = ""
    # Whether it only renews what can be made again, so that closing a study may cancel it without asking.
    dispensable: bool = False

    def __post_init__(self) -> None:
        _BY_STORED_NAME.update(dict.fromkeys(self.stored_names, self))

    @property
    def stored_names(self) -> list[str]:
        return [self.name, self.old_name] if self.old_name else [self.name]


def kind_of(job: Job) -> JobKind:
    if job.handler not in _BY_STORED_NAME:
        raise Conflict(f"This version of Overread has no job named {job.handler}. Upgrade this worker.")
    return _BY_STORED_NAME[job.handler]


def of_kind(*kinds: JobKind) -> Q:
    """Matches the jobs of these kinds."""
    return Q(handler__in=[name for kind in kinds for name in kind.stored_names])
