from django.db import models

from annotation.core.sql import Query
from annotation.models import Study
from modeling.models.versions import ModelVersion

_OF_STUDY = Query("SELECT bench.* FROM modeling_workbench bench WHERE study_id = :study")


class Workbench(models.Model):
    """The modelling state that a study keeps between jobs. Change it only under the study's lock."""

    study = models.OneToOneField(Study, models.CASCADE, related_name="workbench")
    # Keyword patterns and ICD codes by task key. A task that is absent has the shipped lists.
    rules = models.JSONField(default=dict)
    # The scheme's phrases and the starter rules, as they stand. None while there are none, or they are off.
    current_rules = models.ForeignKey(ModelVersion, models.SET_NULL, null=True, related_name="+")
    rules_off = models.BooleanField(default=False)
    # The keys of the tasks that use the built-in scheme's starter rules. A study of release 1.0 has none.
    starter_tasks = models.JSONField(default=list)
    # The keys of the tasks whose rules were edited while there were train reports to fit them to.
    edited_tasks = models.JSONField(default=list)
    embeddings = models.FileField(max_length=200, blank=True)
    # Embeddings whose training began before this may hold erased text, and are not kept.
    text_erased_at = models.DateTimeField(null=True)
    # `Study.final_labels_made` when a training last began or was asked for.
    labels_at_training = models.PositiveBigIntegerField(default=0)
    # Pre-annotation has dealt with every seat and text version up to these ids.
    last_seat = models.PositiveBigIntegerField(default=0)
    last_text = models.PositiveBigIntegerField(null=True)

    @classmethod
    def of(cls, study: Study) -> "Workbench":
        """The study's modelling state, unsaved if it has none yet."""
        return _OF_STUDY.value(study=study.pk) or cls(study=study)
