import json
from typing import Any

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from annotation.core.errors import Conflict, Invalid, UserError
from annotation.jobs.running import JobRun
from annotation.models import Split
from modeling.core import storage
from modeling.core.errors import as_user_errors
from modeling.core.examples import as_choices, tasks_of
from modeling.ml.bundle import Bundle, export_bundle, load_bundle
from modeling.ml.model import Model
from modeling.models import ModelVersion
from modeling.sharing.queries import vocabulary_of, why_not_shareable
from modeling.versions.jobs.scores import score_model
from modeling.versions.queries import load, version_named
from modeling.versions.score_queries import headline, scorecards_of, unseen_by_import
from modeling.versions.scores import keep_scores
from modeling.versions.services import add_version

MAX_CARD_CHARACTERS = 100_000


@as_user_errors()
def make_bundle(run: JobRun) -> None:
    study = run.study
    version = version_named(study, run.arguments["version"])
    model, words, struck = load(version), vocabulary_of(version), version.struck_words
    if not isinstance(model, Model):
        raise UserError("This kind of model cannot be put in a bundle.")
    content = export_bundle(
        model,
        name=f"{study.title}, version {version.number}",
        scheme={
            "tasks": [
                task
                for each in study.scheme.values()
                for task in as_choices(each.as_dict())
                if task["key"] in model.heads
            ]
        },
        preprocessing=version.preprocessing,
        evaluations={
            split: card.evaluations for split, card in sorted(scorecards_of(version.source).items())
        },
        drop_words=[words[place] for place in struck],
    )
    with storage.saving(study, "bundle.zip", ContentFile(content)) as stored, run.publishing():
        version.refresh_from_db()
        if reason := why_not_shareable(version):
            raise Conflict(reason)
        if version.struck_words != struck:  # Another job is waiting, to make the bundle that is wanted now.
            storage.delete_on_commit(stored)
            return
        storage.delete_on_commit(version.bundle.name)
        version.bundle = stored
        version.save(update_fields=["bundle"])


def import_bundle(run: JobRun) -> None:
    study, stored, checksum = run.study, run.arguments["file"], run.arguments["checksum"]
    try:
        with as_user_errors(study=study), default_storage.open(stored) as file:
            bundle = load_bundle(file.read())
            bundle.check_fits(tasks_of(study))
            bundle.check_meanings({key: dict(task.names) for key, task in study.targets.items()})
            unseen = unseen_by_import(study, bundle.model.summary.fingerprint)
            dev = score_model(study, bundle.model, Split.DEV, unseen)
        with run.publishing():
            if same := study.model_versions.filter(checksum=checksum).first():
                raise Conflict(f"This bundle was imported before, as version {same.number}.")
            version = add_version(
                run.actor,
                study,
                origin=ModelVersion.Origin.IMPORTED,
                file=stored,
                checksum=checksum,
                verdict="An imported version is used only once a lead activates it.",
                **_described(bundle),
            )
            keep_scores(run.actor, version.source, Split.DEV, dev)
            run.finish(headline(version))
    except UserError:
        default_storage.delete(stored)
        raise


def _described(bundle: Bundle) -> dict[str, Any]:
    fields = {
        "summary": bundle.model.summary.to_json(),
        "preprocessing": bundle.preprocessing,
        "bundle_name": bundle.name[:200],
        "card": bundle.card[:MAX_CARD_CHARACTERS],
    }
    try:
        if b"\\u0000" not in json.dumps(fields, allow_nan=False, ensure_ascii=False).encode():
            return fields
    except ValueError:
        pass
    raise Invalid("The bundle's description is damaged. Ask its maker to export it again.")
