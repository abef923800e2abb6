"""What an operator would script: batches, the guideline, settings, imports and jobs."""

import json

import pytest
from django.core.management import CommandError

from annotation.deid_review.text_versions import refresh_texts
from tests.harness.cast import command


def run(name, action, *arguments):
    return json.loads(command(name, action, "ams", *arguments, "--json"))


def test_batches_are_drawn_chosen_changed_and_returned(ams):
    ams.add_reports(["Confused.", "Not confused.", "Alert.", "Calm."], queue=False)
    chosen = run("batch", "choose", "--phrase", "confused", "--readers", 1, "--allow", "Bob")
    assert (chosen["reports"], chosen["allowed_readers"]) == (2, ["bob"])
    assert run("batch", "set", chosen["id"], "--allow")["allowed_readers"] == []
    assert run("batch", "draw", "--size", 1, "--phrase", "calm", "--seed", 0)["frame"]["seed"] == 0
    assert run("batch", "check", "--kind", "calibration", "--size", 1, "--from-pool")["kind"] == "calibration"
    assert run("batch", "return", chosen["id"])["returned"] == 2
    assert len(command("batch", "list", "ams").splitlines()) == 3
    with pytest.raises(CommandError, match="does not use column"):
        run("batch", "draw", "--size", 1, "--column", "year")


def test_a_guideline_is_published_from_files_as_editors_save_them(ams, tmp_path):
    (general := tmp_path / "general.md").write_text("Read *café*.\r\n", encoding="utf-16")
    (part := tmp_path / "part.md").write_text("Drowsy counts.", encoding="utf-8-sig")
    assert run("guideline", "publish", general) == {"version": 2}
    run("guideline", "publish", "--task", f"ams={part}", "--changed", "ams")
    assert command("guideline", "show", "ams") == "Read *café*.\n"
    assert command("guideline", "show", "ams", "--task", "ams") == "Drowsy counts.\n"
    with pytest.raises(CommandError, match="missing"):
        run("guideline", "publish", tmp_path / "missing.md")


def test_settings_change_only_as_asked(ams):
    before = run("settings", "study")
    changed = run("settings", "study", "--lease-minutes", 45, "--readers-may-adjudicate")
    assert changed == before | {"lease_minutes": 45, "readers_may_adjudicate": True}
    with pytest.raises(CommandError):
        run("settings", "study", "--readers", 99)
    [report] = ams.add_reports(["Seen in the quillery."])
    assert run("settings", "deid", "--always", "quillery", "--again")["always"] == ["quillery"]
    assert "quillery" not in report.text_versions.get(current=True).text


def test_imports_and_jobs_are_listed_and_taken_back(ams, tmp_path):
    (tmp_path / "a.csv").write_text("id,text\n1,Alert.\n")
    command("import", "ams", tmp_path / "a.csv")
    [listed] = run("imports", "list")["imports"]
    assert (run("imports", "undo", listed["id"])["state"], ams.study.reports.count()) == ("undone", 0)
    job = refresh_texts(actor=ams.lead, study=ams.study)
    assert [run("job", action, job.pk)["state"] for action in ("cancel", "retry")] == ["cancelled", "queued"]
    assert [each["id"] for each in run("job", "list", "--state", "queued")["jobs"]] == [job.pk]
