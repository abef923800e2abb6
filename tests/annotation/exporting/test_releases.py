import hashlib
import io
import json
import socket
import zipfile
from pathlib import Path

import pandas
import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import CommandError

from annotation import schemes
from annotation.core.permissions import OPERATOR
from annotation.deid_review import leaks
from annotation.exporting import release_job
from annotation.exporting.releases import withdraw_releases_holding
from annotation.governance.ethics_queries import access
from annotation.governance.withdrawal import withdraw_patient
from annotation.jobs.running import JobRun
from annotation.models import Answer, Job
from tests.harness.cast import Cast, command, run_jobs


@pytest.fixture(autouse=True)
def stored(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"
    return lambda: sorted(path.name for path in settings.MEDIA_ROOT.rglob("*.zip"))


def ask(cast, name="v1", **choices):
    return cast.api(cast.lead).post(cast.api_url("releases/"), {"name": name, **choices})


def freeze(cast, name="v1", **choices):
    assert ask(cast, name, **choices).status_code == 202
    run_jobs()
    return look(cast, name)


def look(cast, name="v1"):
    return cast.api(cast.analyst).get(cast.api_url(f"releases/{name}/")).json()


def download(cast, name="v1", user=None, query=""):
    return cast.api(user or cast.analyst).get(cast.api_url(f"releases/{name}/download/?{query}"))


def unpack(cast, folder):
    zipfile.ZipFile(io.BytesIO(download(cast).getvalue())).extractall(folder)
    return folder / f"{cast.study.slug}-v1"


def test_a_release_is_the_same_bytes_after_the_study_has_moved_on(corpus, tmp_path):
    release = freeze(corpus)
    first = download(corpus).getvalue()
    assert (hashlib.sha256(first).hexdigest(), len(first)) == (release["sha256"], release["size"])

    corpus.rule(corpus.partial, bleed="2")
    corpus.configure(title="Renamed")
    command("release", "download", "head-ct", "V1", "--output", tmp_path / "again.zip")
    by_page = corpus.browser(corpus.lead).post(corpus.url("exports/releases/v1/download/"))
    assert download(corpus).getvalue() == by_page.getvalue() == (tmp_path / "again.zip").read_bytes() == first
    taken = [(each["event"], each["text"], each["reports"]) for each in access(corpus.study)["exports"]]
    assert taken == [("release.downloaded", True, corpus.study.releases.get().items.count())] * 4
    assert ask(corpus, "V1").status_code == 409


def test_it_holds_its_checksums_scheme_guideline_counts_agreement_and_card(corpus, tmp_path):
    release = freeze(corpus, description="Scans from *one* site.", licence="CC BY 4.0")
    folder = unpack(corpus, tmp_path)
    files = {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()}
    sums = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    assert sums == {file["name"]: file["sha256"] for file in release["files"]}
    listed = {name: digest for digest, name in map(str.split, files["SHA256SUMS"].decode().splitlines())}
    assert listed == {name: digest for name, digest in sums.items() if name != "SHA256SUMS"}

    assert schemes.from_file("scheme.toml", files["scheme.toml"]).tasks == schemes.built_in("head-ct").tasks
    assert corpus.study.guidelines.get().by_task["bleed"] in files["guideline.md"].decode()
    counts = json.loads(files["release.json"])["counts"]
    assert counts == release["counts"]
    assert (counts["reports"], counts["patients"]) == ({"train": 2, "test": 1}, {"train": 1, "test": 1})
    assert counts["labels"]["bleed"] == {"train": {"2": 1}, "test": {"1": 1}}
    bleed = json.loads(files["agreement.json"])["tasks"]["bleed"]
    assert (bleed["n"], bleed["percent_agreement"]["value"]) == (3, pytest.approx(1 / 3))
    card = files["README.md"].decode()
    for said in "Scans from *one* site.", "CC BY 4.0", "| all | 3 | 2 |", "1 excluded":
        assert said in card
    assert "| training | 2 | 1 |" in card
    assert "| Acute intracranial bleed | New or worse | 2 | 1 | 0 |" in card
    assert "| Acute intracranial bleed | 3 | 33.3%" in card
    everything = b"".join(files.values())
    assert [secret for secret in (b'"ann"', b'"bob"', b"-00012", b"Quill") if secret in everything] == []


@pytest.mark.parametrize("bare", [False, True])
def test_it_loads_with_pandas_and_datasets_offline(corpus, tmp_path, monkeypatch, bare):
    import datasets

    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: pytest.fail("it used the network"))
    corpus.configure(title='Head: "CT" | #1 🧠')
    marks = [{"task": "bleed", "start": 0, "end": 3}]
    corpus.read(corpus.ann, marks=marks)
    Answer.objects.filter(annotation__report=corpus.unread, task__key="stroke").update(retired="pilot")
    freeze(corpus, all=True, text=not bare, answers=not bare, metadata=[] if bare else ["Site", "year"])
    folder = unpack(corpus, tmp_path)

    loaded = datasets.load_dataset(str(folder), cache_dir=str(tmp_path / "cache"))
    assert loaded.num_rows == {"train": 2, "dev": 1, "test": 1}
    assert [labels["bleed"] for labels in loaded["train"]["labels"]] == ["2", None]
    train = pandas.read_json(folder / "data/train.jsonl", lines=True, dtype=False)
    assert (
        list(train["id"])
        == list(loaded["train"]["id"])
        == [corpus.agreed.public_id, corpus.partial.public_id]
    )
    assert list(pandas.read_csv(folder / "labels.csv", dtype=str)["bleed"].fillna("")) == ["2", "", "", "1"]
    if bare:
        assert list(train) == ["id", "patient", "split", "text_version", "labels", "label_sources"]
    else:
        assert loaded["train"][0]["text"] == train["text"][0] == "The agreed scan, “café” 🧠.\nNo shift."
        assert loaded["train"][0]["metadata"] == {"Site": "North", "year": "2021"}
        [reading] = loaded["dev"][0]["annotations"]
        assert (reading["annotator"], reading["marks"], reading["retired"]) == ("reader-1", marks, ["stroke"])


def test_the_card_says_how_the_reports_were_filtered(corpus):
    freeze(corpus, split=["train", "test"], label=["bleed=1", "stroke=Not present", "bleed=2"])
    said = (
        "filtered by set training or test; “Acute intracranial bleed” labelled “Present, not new or "
        "worse” or “New or worse”; “Acute stroke” labelled “Not present”. Left out: 3 outside"
    )
    assert said in corpus.study.releases.get().card


def test_a_synthetic_study_says_so_on_its_card(db):
    cast = Cast("ams", synthetic=True, deidentify=False)
    cast.import_labels(*cast.add_reports(1), ams="1")
    freeze(cast)
    page = cast.browser(cast.analyst).get(cast.url("exports/releases/v1/")).text
    for said in (
        "This data is synthetic",
        "agreement is unknown",
        "not de-identified again",
        "records no readings",
    ):
        assert said in page


def test_a_reported_leak_withdraws_the_releases_that_hold_its_text(corpus, stored):
    freeze(corpus, "with-text")
    freeze(corpus, "labels-only", text=False)
    freeze(corpus, "test-only", split=["test"])
    leaks.report_leak(actor=corpus.ann, study=corpus.study, report=corpus.agreed)
    run_jobs()
    listed = json.loads(command("release", "list", "head-ct", "--json"))
    states = {r["name"]: r["state"] for r in listed["releases"]}
    assert states == {"with-text": "withdrawn", "labels-only": "ready", "test-only": "ready"}
    assert len(stored()) == 2
    refusal = download(corpus, "with-text")
    assert (refusal.status_code, "A leak was reported" in refusal.data["detail"]) == (409, True)
    assert look(corpus, "with-text")["sha256"]
    assert ask(corpus, "with-text").status_code == 409


def test_the_file_goes_as_soon_as_the_withdrawal_is_committed(
    corpus, stored, django_capture_on_commit_callbacks
):
    command("release", "create", "head-ct", "v1")
    with django_capture_on_commit_callbacks(execute=True):
        command("release", "withdraw", "head-ct", "v1")
        assert stored() == ["1.zip"]
    assert stored() == []
    with pytest.raises(CommandError, match="was withdrawn"):
        command("release", "download", "head-ct", "v1")


@pytest.mark.parametrize("moment", ["Gathering the reports", "Writing the files"])
def test_a_withdrawal_during_the_making_spoils_it_and_frees_the_name(corpus, stored, monkeypatch, moment):
    def withdraw_at_that_moment(self, done, total, stage):
        if stage == moment:
            withdraw_patient(actor=OPERATOR, study=corpus.study, kind="source_patient", given="000451")

    monkeypatch.setattr("annotation.exporting.selection.CHUNK", 1)
    monkeypatch.setattr(JobRun, "progress", withdraw_at_that_moment)
    release = freeze(corpus)
    assert (release["state"], release["reason"]) == ("failed", "One of its patients withdrew from the study.")
    assert stored() == []
    assert freeze(corpus)["counts"]["reports"] == {"test": 1}


def test_a_second_attempt_clears_what_a_dead_worker_left(corpus, stored, monkeypatch):
    ask(corpus)
    with monkeypatch.context() as patch:
        patch.setattr(release_job, "facts_of", lambda *_: 1 / 0)
        run_jobs()
    release = corpus.study.releases.get()
    default_storage.save(f"releases/{release.pk}/1.zip", ContentFile(b"half"))
    Job.objects.filter(pk=release.job_id).update(state="queued", error="", sent_at=None)
    run_jobs()
    assert (look(corpus)["state"], release.items.count(), stored()) == ("ready", 3, ["2.zip"])
    withdraw_releases_holding(
        actor=OPERATOR, study=corpus.study, report_ids=[corpus.ruled.pk], reason="erased"
    )
    run_jobs()
    assert stored() == []


def test_a_damaged_or_unfinished_release_is_not_handed_out(corpus):
    ask(corpus)
    assert "still being made" in download(corpus).data["detail"]
    run_jobs()
    file = Path(default_storage.path(corpus.study.releases.get().archive))
    file.write_bytes(file.read_bytes()[:-1])
    assert "missing or damaged" in download(corpus).data["detail"]
    file.unlink()
    assert "missing or damaged" in download(corpus).data["detail"]


def test_bad_requests_are_refused(corpus):
    for name in "../v1", "v1.", "v 1", "v" * 61:
        assert ask(corpus, name).data["field"] == "name"
    assert "nothing to release" in ask(corpus, label=["stroke=2"]).data["detail"]
    assert "The only options" in ask(corpus, source_ids=True).data["detail"]
    assert ask(corpus, licence="x" * 201).data["field"] == "licence"
    assert download(corpus, "%00").status_code == 404
    assert not corpus.study.releases.exists()


def test_downloading_a_release_follows_the_blindness_rule(corpus):
    both = corpus.join("both", "lead", "annotator")
    corpus.read(corpus.ann)
    freeze(corpus, all=True)
    assert download(corpus, user=both).data["code"] == "would_unblind"
    assert download(corpus, user=both, query="unblind=true").status_code == 200
    assert corpus.claim(both) is None
