"""Identifiers go in by every door, the whole loop runs in real processes, and none is left lying about."""

import base64
import csv
import fnmatch
import gzip
import io
import json
import os
import zipfile
from contextlib import ExitStack

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from annotation.synthetic import emergency_notes
from tests.annotation.operations.contents import rows
from tests.annotation.operations.searching import found_in, found_under
from tests.faults.servers import Redis
from tests.running import Client, RunningInstallation, wait_until

# All invented. Each is in every report, so that one which got through would enter a model's vocabulary.
PLANTED = {
    "given": "Ysoldine",
    "surname": "Quillfeather",
    "doctor": "Marrowbane",
    "record": "7391846205",
    "accession": "ZXQ58204716",
    "phone": "617-555-0173",
    "email": "yquillf1947",
    "street": "Thistlewhistle",
    "birth": "03/17/1947",
    "visit": "2019-08-23",
    "term": "Brindlewickery",
    "dropped": "Oddfellowmere",
}
# Identifies nobody, so it is in every place that holds text.
CONTROL = "photophobia"
HEADER = (
    "Patient: {given} {surname}. MRN: {record}{patient:02}. DOB: {birth}. Seen on {visit} by Dr. {doctor}.\n"
    "Lives at 41 {street} Road. Phone {phone}, e-mail {email}@example.org. Works at the {term}.\n"
    "Complains of {control}.\n\n"
)
# Makes every process leave its temporary files behind, so that they can be searched.
KEEP_TEMPORARY_FILES = """
import functools, tempfile
tempfile.NamedTemporaryFile = functools.partial(tempfile.NamedTemporaryFile, delete=False)
tempfile.TemporaryFile = tempfile.NamedTemporaryFile
tempfile.TemporaryDirectory.cleanup = lambda self: self._finalizer.detach()
"""


def test_the_search_sees_through_case_encodings_and_archives():
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("inner.gz", gzip.compress(b"Dr. QUILLFEATHER " * 9))
    encoded = [base64.b64encode(b"x" * shift + b"Quillfeather, seen") for shift in range(3)]
    for data in packed.getvalue(), "quillfeather".encode("utf-32"), *encoded:
        assert found_in(data, PLANTED.values()) == {"Quillfeather"}


def planted_rows():
    for number, note in enumerate(emergency_notes(70)):
        yield {
            "id": f"{PLANTED['accession']}{number:02}",
            "text": HEADER.format(**PLANTED, patient=number, control=CONTROL) + note.text,
            "mrn": f"{PLANTED['record']}{number:02}",
            "patient_name": f"{PLANTED['given']} {PLANTED['surname']}",
            "date": PLANTED["visit"],
            "remark": PLANTED["dropped"],
            "ams": note.labels["ams"],
        }


def last_report():
    *_, row = planted_rows()
    return {
        "source_id": row["id"],
        "text": row["text"],
        "source_patient": row["mrn"],
        "identifiers": [row["patient_name"]],
    }


def as_csv(table):
    writer = csv.DictWriter(text := io.StringIO(), table[0])
    writer.writeheader()
    writer.writerows(table)
    return text.getvalue().encode()


def let_log_in(name, password):
    from annotation.accounts import services as accounts
    from annotation.models import User

    accounts.set_password(user=User.objects.get(username=name), password=password)


def ok(reply):
    assert reply.status in (200, 201, 202, 204, 302), reply.text
    return reply


def bring_in(site, lead, inbox):
    """By upload, by command and by REST, each with something that fails."""
    table = list(planted_rows())
    name = f"{PLANTED['surname']}.csv"
    ok(lead._request("PATCH", "deid/settings/", json.dumps({"always": [PLANTED["term"]]})))

    site.call(let_log_in, "lead", "a long enough password")
    browser = Client(site.port).log_in("lead", "a long enough password")
    known = [{"Accession Number": row["id"], "Report Text": row["text"]} for row in table[:5]]
    known[-1]["Report Text"] = ""
    broken = as_csv(known[:1]) + f'1,"{PLANTED["surname"]} and no closing quote'.encode()
    # The first is to be reviewed, so it stays in the file store, waiting for its columns to be chosen.
    for content, review in (as_csv(table[:4]), "on"), (broken, ""), (as_csv(known), ""):
        form = {
            "reports": SimpleUploadedFile(name, content),
            "destination": "queue",
            "review_columns": review,
        }
        ok(
            browser._request(
                "POST", "/studies/notes/imports/", encode_multipart(BOUNDARY, form), MULTIPART_CONTENT
            )
        )
    wait_until(lambda: len(lead.get("reports/").json["results"]) == 4, "the upload to be read")

    (inbox / name).write_bytes(as_csv(table[4:-1]))
    site.run("import", "notes", inbox / name, "--no-queue", "--date", "date")
    site.run("import-labels", "notes", inbox / name)

    assert lead.post("reports/", [last_report() | {"date": PLANTED["surname"]}]).status == 400
    assert browser.get(f"/studies/notes/reports/{PLANTED['accession']}/").status == 404


def read_and_adjudicate(people):
    for name, answer in ("ann", "0"), ("bob", "1"):
        while (seat := people[name].post("next/")).status == 200:
            ok(
                people[name].post(
                    f"assignments/{seat.json['assignment']}/submit/", {"answers": {"ams": answer}}
                )
            )
    disputes = people["judge"].get("disagreements/").json["results"]
    assert len(disputes) == 4
    for dispute in disputes:
        ruling = {"answers": {"ams": "1"}, "revision": dispute["revision"]}
        ok(people["judge"].post(f"reports/{dispute['report']['id']}/adjudication/", ruling))


def let_out(site, lead, outbox):
    for suffix in "jsonl", "csv":
        (outbox / f"rest.{suffix}").write_text(ok(lead.get(f"export.{suffix}")).text, encoding="utf-8")
    (outbox / "audit.csv").write_text(ok(lead.get("audit.csv")).text, encoding="utf-8")
    for suffix in "xlsx", "parquet":
        site.run("export", "notes", "--all", "--output", outbox / f"corpus.{suffix}")
    site.run("release", "create", "notes", "v1", "--output", outbox / "release.zip")
    site.run("model", "export", "notes", 1, "--output", outbox / "bundle.zip")
    site.run("backup", outbox / "backup.zip")


@pytest.mark.processes
def test_no_planted_identifier_is_left_anywhere(tmp_path):
    inbox, searched = tmp_path / "inbox", tmp_path / "searched"
    temporary, outbox = searched / "temporary", searched / "out"
    for folder in inbox, temporary, outbox:
        folder.mkdir(parents=True)
    (inbox / "sitecustomize.py").write_text(KEEP_TEMPORARY_FILES)
    environment = {
        "TMPDIR": str(temporary),
        "PYTHONPATH": os.pathsep.join([str(inbox), os.environ.get("PYTHONPATH", ".")]),
        "OVERREAD_LOG_LEVEL": "info",
    }
    planted = list(PLANTED.values())
    with ExitStack() as stack:
        if os.environ.get("REDIS_URL"):
            redis = stack.enter_context(Redis(searched))
            # Its journal keeps every message, however briefly it was queued.
            redis.client.config_set("appendonly", "yes")
            environment["REDIS_URL"] = redis.url
        site = stack.enter_context(RunningInstallation(searched, **environment))
        roles = {"lead": "lead", "ann": "annotator", "bob": "annotator", "judge": "adjudicator"}
        people = site.add_study("notes", "ams", roles, retrain_every=0)
        lead = people["lead"]
        site.start()

        bring_in(site, lead, inbox)
        read_and_adjudicate(people)
        site.run("train", "notes", "--model", "nam", "--width", 32)
        report = ok(lead.post("reports/", [last_report()])).json[0]["id"]
        wait_until(lambda: lead.get(f"reports/{report}/").json["suggestions"], "a suggestion")
        ok(lead.post(f"reports/{report}/leak/", {"note": f"It may still name {PLANTED['surname']}."}))
        let_out(site, lead, outbox)

        # They did go in, and a lead can have them back.
        opened = lead.get(f"deid/reports/{report}/").text + lead.get("crosswalk.csv").text
        assert found_in(opened.encode(), planted) == set(planted) - {PLANTED["dropped"]}

        assert list((site.home / "files" / "uploads").iterdir())
        (outbox / "tables.json").write_text(json.dumps(site.call(rows)))
        assert found_under(searched, planted) == {}

        # The same search finds, in each kind of place, a string that belongs there.
        places = found_under(searched, [CONTROL, "Overread is at", "overread.run_job"])
        kinds = ["temporary/*", "serve-*.log", "home/files/studies/*/models/*", "home/files/releases/*"]
        kinds += [f"out/{path.name}" for path in outbox.iterdir() if path.name != "audit.csv"]
        kinds += [] if site.database_server else ["home/overread.sqlite3*"]
        kinds += ["*.aof"] if site.redis_url else []
        assert [kind for kind in kinds if not fnmatch.filter(places, kind)] == []
