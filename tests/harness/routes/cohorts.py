from annotation.batches.services import Draw, draw_batch
from annotation.importing.outside_labels import OutsideLabels, record_labels
from annotation.jobs import running
from annotation.reading.suggestions import store
from annotation.writers.formats import FORMATS
from modeling.cohorts.run_queries import jobs_of
from modeling.cohorts.runs import classify
from tests.harness.scene import MARKUP, Route

RESULTS = "lead analyst"


def classified_by(scene, name):
    source = scene.study.suggestion_sources.create(name=f"{name} {MARKUP}", outside=True)
    suggested = {
        key: {"label": "0", "probabilities": {"0": 0.7, "1": 0.2, "2": 0.1}} for key in scene.study.scheme
    }
    store(source, dict.fromkeys(scene.study.reports.values_list("text_versions", flat=True), suggested))
    return classify(actor=scene.lead, study=scene.study, source=source)


def routes(scene):
    study = scene.study
    # Other topics' routes count on their reports staying in the pool.
    scene.add_reports(12, queue=False, split="train", metadata={"site": "Sampled"})
    others = study.reports.filter(state="pool").exclude(metadata__site="Sampled")
    others = list(others.values_list("pk", flat=True))
    study.reports.filter(pk__in=others).update(state="reading")
    batch = draw_batch(actor=scene.lead, study=study, draw=Draw(10), name=MARKUP)
    study.reports.filter(pk__in=others).update(state="pool")
    entries = [OutsideLabels(item.report_id, scene.answers(), None) for item in batch.items.all()]
    record_labels(actor=scene.lead, study=study, entries=entries)
    running.run(jobs_of(classified_by(scene, "Done")).get().pk)
    model = {"model": f"outside-{classified_by(scene, 'Under way').source_id}"}
    return [
        Route("cohort", RESULTS),
        Route("cohort", RESULTS, query="label=severity%3D0&level=patient"),
        Route("cohort", RESULTS, method="post", data={"unblind": "true"}),
        Route("cohort-progress", RESULTS),
        Route("cohort-classify", "lead", method="post", data=model),
        Route("cohort-cancel", "lead", method="post"),
        Route("cohort-export", RESULTS, method="post", data={"format": "csv"}),
        Route("cohort-export", "lead", method="post", data={"format": "csv", "source_ids": "on"}),
        Route("cohort-send", "lead", method="post", data={"size": 1}),
        Route("prevalence", RESULTS),
        Route("prevalence-draw", "lead", method="post", data={"size": 1}),
        *(Route(f"api-cohort{name}", RESULTS) for name in ("", "-classifications", "-reports", "-patients")),
        *(Route(f"api-cohort-export-{suffix}", RESULTS) for suffix in FORMATS),
        Route("api-cohort-export-csv", "lead", query="source_ids=true"),
        Route("api-cohort-classifications", "lead", method="post", data=model),
        Route("api-cohort-cancel", "lead", method="post"),
        Route("api-cohort-send", "lead", method="post", data={"size": 1}),
        Route("api-prevalence", RESULTS),
        Route("api-prevalence-sample", "lead", method="post", data={"size": 1}),
    ]
