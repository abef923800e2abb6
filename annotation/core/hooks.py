"""What `annotation` tells `modeling`, which it may not import.

A hook runs inside the transaction of the change, so a job that it queues exists exactly when the change
does. It must be quick.
"""

from collections.abc import Mapping, Sequence

from annotation.core.permissions import Actor
from annotation.models import Batch, Patient, Study, Suggestion, Task, TextVersion


class Listener:
    def study_created(self, actor: Actor, study: Study, *, rules: bool) -> None:
        """A study was created. `rules` says whether its phrases and starter rules are to give suggestions."""

    def scheme_changed(self, actor: Actor, study: Study, before: Mapping[str, Task]) -> None:
        """A study's tasks changed. `before` holds them as they were, by key."""

    def suggest_now(self, study: Study, text: TextVersion) -> Suggestion | None:
        """A reader has reached a text before its suggestion. Gives one, if it can be made in a moment."""
        return None

    def texts_arrived(self, study: Study, text_version_ids: Sequence[int]) -> None:
        """Reports were imported, or stored reports got a new text."""

    def reports_queued(self, study: Study) -> None:
        """Reports were put before annotators."""

    def sample_drawn(self, batch: Batch, frame: Sequence[int]) -> None:
        """The batch was drawn at random from the pool. `frame` has the ids that it was drawn from."""

    def labels_became_final(self, study: Study) -> None:
        """`study.final_labels_made` has grown, or an import of labels has ended."""

    def on_tick(self) -> None:
        """Called every few seconds by a worker, outside any transaction, for checks too slow for a submit."""

    def patient_withdrawn(self, study: Study, patient: Patient) -> None:
        """The patient's reports are about to be erased."""

    def import_undone(self, study: Study, text_version_ids: Sequence[int]) -> None:
        """These texts, of new reports or corrections of old ones, are about to be erased."""


listener = Listener()


def listen(new_listener: Listener) -> None:
    global listener
    listener = new_listener
