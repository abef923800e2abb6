"""What `modeling` does when `annotation` has news."""

from collections.abc import Mapping, Sequence

from annotation.core.hooks import Listener
from annotation.core.permissions import Actor
from annotation.models import Batch, Patient, Study, Suggestion, Task, TextVersion
from modeling.active_learning import services as active_learning
from modeling.cohorts import runs as cohort_runs
from modeling.erasure import patients, texts
from modeling.language.runs import keep_ahead_of_readers
from modeling.phrases import services as phrases
from modeling.prevalence import services as prevalence
from modeling.training import embeddings
from modeling.training import services as training
from modeling.versions import preannotation


class ModelingListener(Listener):
    def study_created(self, actor: Actor, study: Study, *, rules: bool) -> None:
        phrases.start_study(actor, study, rules=rules)

    def scheme_changed(self, actor: Actor, study: Study, before: Mapping[str, Task]) -> None:
        phrases.follow_scheme(actor, study, before)

    def suggest_now(self, study: Study, text: TextVersion) -> Suggestion | None:
        return preannotation.suggest_now(study, text)

    def texts_arrived(self, study: Study, text_version_ids: Sequence[int]) -> None:
        if TextVersion.objects.filter(pk__in=text_version_ids, cause=TextVersion.Cause.MEND).exists():
            embeddings.discard_learnt(study)
        preannotation.request_preannotation(study)
        cohort_runs.note_arrivals(study, text_version_ids)

    def reports_queued(self, study: Study) -> None:
        preannotation.request_preannotation(study)

    def sample_drawn(self, batch: Batch, frame: Sequence[int]) -> None:
        prevalence.record_frame(batch, frame)

    def labels_became_final(self, study: Study) -> None:
        training.retrain_if_due(study)

    def on_tick(self) -> None:
        active_learning.refill_queues()
        keep_ahead_of_readers()

    def patient_withdrawn(self, study: Study, patient: Patient) -> None:
        patients.forget_patient(study, patient)

    def import_undone(self, study: Study, text_version_ids: Sequence[int]) -> None:
        texts.forget_texts(study, TextVersion.objects.filter(pk__in=text_version_ids))
