import io
import zipfile

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils import timezone

from annotation.core.checksums import checksum
from annotation.jobs.services import enqueue
from modeling.core import job_kinds
from modeling.ml.results import Score, Summary, TaskSummary
from modeling.ml.settings import Settings
from modeling.versions.services import add_version
from tests.harness.cast import locked
from tests.harness.scene import MARKUP, Route

RESULTS = "lead analyst"
HALF = {"value": 0.5, "low": 0.2, "high": 0.8}


def stand_in_version(scene, origin):
    """Rows and a file that pages can show, without the cost of a training."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("vocabulary.txt", f"{MARKUP}\nhematoma\n")
    content = ContentFile(packed.getvalue())
    stored = default_storage.save("stand-in.zip", content)
    task = TaskSummary(MARKUP, MARKUP, {}, Score(2, 0.5, 0.5, {}), {}, {}, MARKUP, None, (MARKUP,))
    summary = Summary(
        Settings().to_json(), MARKUP, {MARKUP: MARKUP}, "cpu", 2, 2, 4, 2, True, {"severity": task}
    )
    with locked(scene.study):
        version = add_version(
            scene.lead,
            scene.study,
            origin=origin,
            file=stored,
            bundle=stored,
            checksum=checksum(content),
            summary=summary.to_json(),
            bundle_name=MARKUP,
            card=MARKUP,
            learning_curve={"severity": [{"reports": 2, "accuracy": HALF, "macro_f1": HALF}]},
        )
    score(scene, version.source)


def score(scene, source):
    evaluation = {
        "n": 2,
        "accuracy": HALF,
        "macro_f1": HALF,
        "labels": {
            code: {"cases": 1, **dict.fromkeys(["precision", "recall", "f1", "auc"], HALF)} for code in "01"
        },
        "confusion": {code: {"0": 1, "1": 0} for code in "01"},
        "calibration": {"bins": [{"n": 2, "confidence": 0.7, "accuracy": HALF}]},
        "errors": [{"id": scene.final.public_id, "label": "0", "predicted": "1", "probability": 0.7}],
        "warnings": [MARKUP],
    }
    source.scorecards.create(
        split="dev",
        scores={"severity": {"n": 2, "accuracy": 0.5, "macro_f1": 0.5, "f1": {}}},
        evaluations={"severity": evaluation},
        others={"severity": {MARKUP: evaluation}},
    )


def routes(scene):
    study = scene.study
    with locked(study):
        stand_in_version(scene, "asked")
        stand_in_version(scene, "imported")
    outside = study.suggestion_sources.create(name=f"Scored {MARKUP}", outside=True)
    score(scene, outside)
    enqueue(actor=scene.lead, study=study, title=MARKUP, kind=job_kinds.TRAIN)
    table = {"key": "scores", "title": MARKUP, "note": MARKUP, "columns": [MARKUP], "rows": [[MARKUP]]}
    plot = {
        "title": MARKUP,
        "measure": MARKUP,
        "categories": [MARKUP],
        "series": [{"name": MARKUP, "values": [HALF]}],
    }
    made = {"name": "obeid", "labelled_reports": 2, "last_report": 0}
    done = study.experiments.create(
        **made, outcome={"tables": [table], "plots": [plot]}, finished_at=timezone.now()
    ).pk
    stopped = study.experiments.create(**made).pk
    v1, lists = ["v1"], {"bleed": {"keywords": {"2": [MARKUP]}}}
    pair = {"first": "v1", "second": "v2", "split": "dev"}
    return [
        Route("models", RESULTS),
        Route("models", "lead", method="post", data={"model": "svm"}),
        *(Route("model", RESULTS, [name]) for name in ("v1", "v2", f"outside-{outside.pk}")),
        Route("model-errors", RESULTS, v1),
        Route("model-activate", "lead", v1, "post"),
        Route("model-scores", "lead", v1, "post", {"split": "test"}),
        Route("model-curve", "lead", v1, "post"),
        Route("model-share", "lead", v1),
        Route("model-share", "lead", v1, "post", {"reviewed": "on"}),
        Route("model-bundle", "lead", v1),
        Route("model-import", "lead"),
        Route("model-rules", "lead"),
        Route("model-rules", "lead", method="post", data={"bleed.codes.2": MARKUP}),
        Route("model-compare", RESULTS),
        Route("model-compare", "lead", method="post", data=pair),
        Route("phrases", "lead"),
        Route("phrases", "lead", method="post", data={"label-1": f"hemorrhage\n{MARKUP}", "save": ""}),
        Route("phrases-matches", "lead", method="post", data={"label-1": f"alert\n{MARKUP} not there"}),
        Route("phrases-switch", "lead", method="post", data={"on": "true"}),
        Route("api-model-compare", "lead", method="post", data=pair),
        Route("api-phrases", RESULTS),
        Route("api-phrases", "lead", method="patch", data={"on": True}),
        Route("api-phrases-matches", "lead", method="post", data={"task": "bleed"}),
        Route("experiments", RESULTS),
        Route("experiments", "lead", method="post", data={"name": "obeid"}),
        Route("experiment", RESULTS, [done]),
        Route("experiment-resume", "lead", [stopped], "post"),
        Route("experiment-cancel", "lead", [stopped], "post"),
        Route("experiment-table", RESULTS, [done, "scores"]),
        Route("experiment-plot", RESULTS, [done, 1]),
        Route("api-models", RESULTS),
        Route("api-models", "lead", method="post"),
        Route("api-model-vectors", "lead", method="options"),
        Route("api-model-import", "lead", method="options"),
        Route("api-predict", "lead", method="post", data={"reports": [{"text": "No bleed."}], "model": "v1"}),
        Route("api-model-rules", RESULTS),
        Route("api-model-rules", "lead", method="delete"),
        Route("api-model-rules", "lead", method="patch", data={"tasks": lists}),
        Route("api-model", RESULTS, v1),
        Route("api-model-activate", "lead", v1, "post"),
        Route("api-model-scores", "lead", v1, "post", {"split": "dev"}),
        Route("api-model-curve", "lead", v1, "post"),
        Route("api-model-errors", RESULTS, v1, query="task=severity"),
        Route("api-model-vocabulary", "lead", v1),
        Route("api-model-bundle", "lead", v1),
        Route("api-model-bundle", "lead", v1, "post"),
        Route("api-experiments", RESULTS),
        Route("api-experiments", "lead", method="post", data={"name": "shin"}),
        Route("api-experiment", RESULTS, [done]),
        Route("api-experiment-resume", "lead", [stopped], "post"),
        Route("api-experiment-cancel", "lead", [stopped], "post"),
        Route("api-experiment-table", RESULTS, [done, "scores"]),
    ]
