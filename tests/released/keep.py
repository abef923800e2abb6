"""Makes the stored data of a release, which every later version must open and use. All of it is synthetic.

    python -m tests.released.keep tests/released/VERSION.zip

Run it once for each release that changes what is stored, and never replace an earlier file.
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

from tests.running import Client, RunningInstallation

PASSWORD = "synthetic data alone"
STUDY = "ams"
TEXT = "She is confused, lethargic and disoriented to place."
ROUTES = (
    "",
    "scheme/",
    "guideline/",
    "members/",
    "batches/",
    "agreement/",
    "models/",
    "releases/",
    "cohort/",
)
KINDS = """
[[tasks]]
key = "bleed"
title = "Bleed"
labels = [{ code = "0", name = "No" }, { code = "1", name = "Yes", phrases = ["hematoma"] }]

[[tasks]]
key = "sites"
title = "Where is the blood?"
kind = "multiple"
show_if = { task = "bleed", labels = ["1"] }
labels = [{ code = "sdh", name = "Subdural" }, { code = "sah", name = "Subarachnoid" }]

[[tasks]]
key = "shift"
title = "Midline shift"
kind = "number"
unit = "mm"

[[tasks]]
key = "cause"
title = "Cause"
kind = "text"
"""


def fill():
    from annotation.accounts import services as accounts
    from annotation.core.permissions import OPERATOR
    from annotation.studies import members
    from annotation.synthetic import emergency_notes
    from modeling.demo import simulation

    simulation.TRAINING.update(width=16, max_epochs=10)
    plan = simulation.DemoStudy(STUDY, "Kept (synthetic)", emergency_notes, read=120, to_read=15, pool=15)
    study = simulation.Simulation(plan).run(progress=lambda message: None)
    for role in ("lead", "annotator", "adjudicator"):
        user = members.add_member(actor=OPERATOR, study=study, name=role, roles=[role]).user
        accounts.set_password(user=user, password=PASSWORD)


def fill_kinds(site):
    """A second study, with a site and every kind of question."""
    answers = {"bleed": "1", "sites": ["sdh", "sah"], "shift": 7.5, "cause": "a fall"}
    files = {
        "kinds.toml": KINDS,
        "reports.jsonl": json.dumps({"id": "a", "text": "Subdural hematoma after a fall."}),
        "labels.jsonl": json.dumps({"id": "a", "labels": answers}),
    }
    for name, content in files.items():
        (site.folder / name).write_text(content, encoding="utf-8")
    site.run("study", "create", "kinds", "--scheme", site.folder / "kinds.toml", "--synthetic")
    site.run("import", "kinds", site.folder / "reports.jsonl", "--site", "north", "--no-queue")
    site.run("import-labels", "kinds", site.folder / "labels.jsonl")
    assert kinds_exported(site)["labels"].keys() == answers.keys()


def kinds_exported(site):
    return json.loads(site.run("export", "kinds", "--text-answers"))


def logged_in(site, role):
    return Client(site.port, STUDY).log_in(role, PASSWORD)


def shown(site):
    """What a running installation says of its data."""
    lead = logged_in(site, "lead")
    replies = {route: lead.get(route).json for route in ROUTES}
    lines = [json.loads(line) for line in lead.get("export.jsonl?all=true&source_ids=true").text.splitlines()]
    last = lines[-1]["id"]
    return replies | {
        "export": lines,
        "report": lead.get(f"reports/{last}/").json,
        "original": lead.get(f"deid/reports/{last}/").json,
    }


def predicted(site):
    file = site.folder / "new.jsonl"
    file.write_text(json.dumps({"id": "new", "text": TEXT}), encoding="utf-8")
    return json.loads(site.run("predict", STUDY, file))["suggestions"]


def main():
    with tempfile.TemporaryDirectory() as scratch:
        with RunningInstallation(scratch, DATABASE_URL="", REDIS_URL="") as site:
            kept = site.folder / "kept"
            kept.mkdir()
            from tests.released import keep  # By its own name, under which another process can import it.

            site.call(keep.fill)
            fill_kinds(site)
            site.run("cohort", "classify", STUDY)
            site.run("release", "create", STUDY, "first")
            site.run("model", "export", STUDY, 1, "--output", kept / "bundle.zip")
            site.serve()
            expected = {"shown": shown(site), "predicted": predicted(site), "kinds": kinds_exported(site)}
            site.server.stop()
            site.run("backup", kept / "backup", "--with-keys")
        (kept / "expected.json").write_text(json.dumps(expected), encoding="utf-8")
        shutil.copytree(site.home, kept / "home", ignore=shutil.ignore_patterns("*.lock"))
        shutil.make_archive(str(Path(sys.argv[1]).with_suffix("")), "zip", kept)


if __name__ == "__main__":
    main()
