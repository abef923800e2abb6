"""PubMedQA's two readers, medical students (Jin et al. 2019), replayed through the REST API.

CI replays all 1,000 reports. Elsewhere 100 are replayed and the others' labels imported, to the same figures.
"""

import csv
import json
import os

import pytest

from annotation import schemes
from tests.harness.cast import Cast, command
from tests.harness.corpora import corpus

REPLAYED = 1000 if os.environ.get("CI") == "true" else 100


def test_their_answers_give_the_published_agreement_and_final_labels(db, tmp_path):
    folder = corpus("pubmedqa")
    scheme = schemes.from_file("scheme.toml", (folder / "scheme.toml").read_bytes())
    cast = Cast(scheme, slug="pubmedqa", deidentify=False)
    command("import", "pubmedqa", folder / "reports.csv")
    with (folder / "labels.csv").open(encoding="utf-8", newline="") as file:
        given = {(row["id"], row["annotator"]): row["answer"] for row in csv.DictReader(file)}
    lead, judge = cast.api(cast.lead), cast.api(cast.judge)

    def export(query):
        return [
            json.loads(line)
            for line in lead.get(cast.api_url(f"export.jsonl?{query}")).getvalue().splitlines()
        ]

    source_ids = {line["id"]: line["source_id"] for line in export("all=true&source_ids=true")}

    def answers(report, annotator):
        return {"answer": given[source_ids[report["id"]], annotator]}

    def import_labels(rows):
        with (tmp_path / "labels.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("id", "annotator", "answer"), *rows])
        command("import-labels", "pubmedqa", tmp_path / "labels.csv")

    readers, others = {cast.ann: "reader1", cast.bob: "reader2"}, sorted(source_ids.values())[REPLAYED:]
    import_labels((key, user.username, given[key, name]) for key in others for user, name in readers.items())
    for user, reader in readers.items():
        client, submitted = cast.api(user), 0
        while seat := client.post(cast.api_url("next/")).data:
            url = cast.api_url(f"assignments/{seat['assignment']}/submit/")
            assert client.post(url, {"answers": answers(seat["report"], reader)}).status_code == 200
            submitted += 1
        assert submitted == REPLAYED

    disputes, url = [], cast.api_url("disagreements/")
    while url:
        page = judge.get(url).json()
        disputes, url = disputes + page["results"], page["next"]
    assert len(disputes) == 299
    assert len(export("")) == 701

    disputed = {source_ids[dispute["report"]["id"]]: dispute for dispute in disputes}
    import_labels((key, "final", given[key, "final"]) for key in others if disputed.pop(key, None))
    assert disputed
    for dispute in disputed.values():
        ruling = {"answers": answers(dispute["report"], "final"), "revision": dispute["revision"]}
        url = cast.api_url(f"reports/{dispute['report']['id']}/adjudication/")
        assert judge.post(url, ruling).status_code == 200

    agreement = lead.get(cast.api_url("agreement/")).json()["tasks"]["answer"]
    assert (agreement["n"], agreement["cohen_kappa"]["value"]) == (1000, pytest.approx(0.4567, abs=5e-5))
    lines = export("source_ids=true")
    finals = {source_id: label for (source_id, annotator), label in given.items() if annotator == "final"}
    assert {line["source_id"]: line["labels"]["answer"] for line in lines} == finals
    for line in lines:
        readings = [reading["answers"] for reading in line["annotations"]]
        assert readings == [answers(line, "reader1"), answers(line, "reader2")]
