"""Every kind of job can be run, under its own name and under the one that release 1.0 stored."""

import pytest
from django.utils.module_loading import import_string

from annotation.jobs import kinds
from annotation.jobs.registry import JobKind, kind_of
from annotation.models import Job
from modeling.core import job_kinds

KINDS = [kind for module in (kinds, job_kinds) for kind in vars(module).values() if isinstance(kind, JobKind)]
STORED_BY_1_0 = {
    "annotation.services.destruction.erase": "study.destroy",
    "annotation.services.import_undo.run": "import.undo",
    "annotation.services.purging.run_purge": "originals.purge",
    "annotation.services.release_building.build": "release.build",
    "annotation.services.releases.delete_withdrawn_files": "release.delete_files",
    "annotation.services.stepwise.run": "study.change",
    "annotation.services.text_versions.run_refresh": "texts.refresh",
    "annotation.services.uploads.run": "import.run",
    "modeling.jobs.active_learning.draw": "active_learning.draw",
    "modeling.jobs.cohorts.classify_chunk": "cohort.classify",
    "modeling.jobs.experiments.combine_cells": "experiment.tables",
    "modeling.jobs.experiments.run_one_cell": "experiment.cell",
    "modeling.jobs.preannotation.preannotate": "model.preannotate",
    "modeling.jobs.scores.score_source": "model.score",
    "modeling.jobs.second_looks.check_labels": "second_looks.check_labels",
    "modeling.jobs.sharing.import_bundle": "bundle.import",
    "modeling.jobs.sharing.make_bundle": "bundle.make",
    "modeling.jobs.training.draw_learning_curve": "model.learning_curve",
    "modeling.jobs.training.train_version": "model.train",
}


@pytest.mark.parametrize("path", [*(kind.function for kind in KINDS), *kinds.STUDY_WIDE_STEPS.values()])
def test_the_function_exists(path):
    assert callable(import_string(path))


def test_no_two_kinds_share_a_name():
    names = [name for kind in KINDS for name in kind.stored_names]
    assert len(set(names)) == len(names)


def test_the_names_that_were_stored_keep_their_meaning():
    for old, name in STORED_BY_1_0.items():
        assert kind_of(Job(handler=old)) is kind_of(Job(handler=name))
