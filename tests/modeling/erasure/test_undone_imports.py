from annotation.importing.undo import undo
from annotation.jobs import running
from modeling.cohorts.rows import RowLayout
from modeling.cohorts.runs import classify
from modeling.ml import training
from modeling.models import Workbench
from tests.harness.cast import command


def test_undoing_an_import_flags_just_the_versions_that_learnt_from_it(lab, tmp_path):
    def imported(row):
        (tmp_path / "a.csv").write_text(f"id,patient,split,text\n{row}\n", encoding="utf-8")
        command("import", "ams", tmp_path / "a.csv", "--split", "split", "--no-queue")
        return lab.study.imports.latest("pk")

    def flagged_by_undoing(import_):
        undo(actor=lab.lead, study=lab.study, import_=import_)
        lab.work()
        versions = lab.study.model_versions.exclude(flagged_at=None).order_by("number")
        return list(versions.values_list("number", flat=True))

    lab.train()
    new, held_out = imported("x1,q1,train,Calm."), imported("x2,q2,test,Drowsy.")
    lab.train()
    correction = imported("n0,p0,train,Came with a corrected cough.")
    lab.train()

    assert flagged_by_undoing(held_out) == []
    assert Workbench.of(lab.study).text_erased_at is None
    assert flagged_by_undoing(correction) == [3]
    assert Workbench.of(lab.study).text_erased_at
    assert flagged_by_undoing(new) == [2, 3]


def test_a_version_in_training_while_an_import_is_undone_is_flagged(lab, tmp_path, monkeypatch):
    (tmp_path / "a.csv").write_text("id,split,text\nx1,train,Calm.\n", encoding="utf-8")
    command("import", "ams", tmp_path / "a.csv", "--split", "split", "--no-queue")
    import_, train = lab.study.imports.get(), training.train

    def overtaken(*arguments, **options):
        model = train(*arguments, **options)
        undo(actor=lab.lead, study=lab.study, import_=import_)
        running.run(import_.job_id)
        return model

    monkeypatch.setattr(training, "train", overtaken)
    assert lab.train().flagged_at


def test_undoing_an_import_erases_its_predictions_from_the_cohort(lab, tmp_path):
    (tmp_path / "a.csv").write_text("id,text\nx1,Calm.\nx2,Drowsy.\n", encoding="utf-8")
    command("import", "ams", tmp_path / "a.csv", "--no-queue")
    classification = classify(actor=lab.lead, study=lab.study, source=lab.train().source)
    lab.work()

    def classified():
        return set(RowLayout(classification.tasks).read(classification.chunks.get().rows)["report"].tolist())

    assert len(classified()) == 54
    undo(actor=lab.lead, study=lab.study, import_=lab.study.imports.get())
    lab.work()
    assert len(classified()) == 52
    assert classified() == set(lab.study.reports.values_list("pk", flat=True))
