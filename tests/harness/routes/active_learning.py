from annotation.adjudication.services import send_for_second_look
from tests.harness.cast import locked
from tests.harness.scene import MARKUP, Route

RESULTS = "lead analyst"


def stand_in_rows(scene):
    """What the pages show, without the cost of fitting a model."""
    study = scene.study
    batch = study.batches.create(name=MARKUP, method="active", readers=2, frame={"chosen_by": MARKUP})
    study.active_draws.create(batch=batch, chosen=1, random=0)
    [report] = scene.add_reports(1, queue=False, split="train")
    scene.import_labels(report, **scene.answers())
    final = report.final_labels.get(task__key="severity")
    with locked(study):
        [reopening] = send_for_second_look(scene.lead, study, [final])
    study.label_checks.create(labels_ranked=5, labels_doubted=1, seed=0).looks.create(
        report=report,
        task=final.task,
        reopening=reopening,
        label=final.label,
        source=final.source,
        predicted="1",
        probability=0.1,
    )
    return report


def routes(scene):
    doubted = stand_in_rows(scene)
    draw = {"how": "standing", "size": 5, "random_percent": 20, "readers": 2, "double_read_percent": 100}
    return [
        Route("active-learning", RESULTS),
        Route("active-learning", "lead", method="post", data=draw),
        Route("active-learning-stop", "lead", method="post"),
        Route("active-learning-curve", "lead", method="post"),
        Route("second-looks", RESULTS),
        Route("second-looks", "lead", method="post", data={"size": 5, "control_percent": 20}),
        Route("second-looks-labels", RESULTS),
        Route("second-looks-call-off", "lead", method="post"),
        Route("dispute", "adjudicator", [doubted.public_id]),
        Route("api-active-learning", RESULTS),
        Route("api-active-learning-draws", RESULTS),
        Route("api-active-learning-draws", "lead", method="post"),
        Route("api-active-learning-queue", "lead", method="post"),
        Route("api-active-learning-queue", "lead", method="delete"),
        Route("api-second-looks", RESULTS),
        Route("api-second-looks", "lead", method="post"),
        Route("api-second-looks-labels", RESULTS),
        Route("api-second-looks-call-off", "lead", method="post"),
    ]
