"""Files, labels, predictions and sections by REST."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.harness.cast import command, finals, run_jobs

TABLE = """acc,body,mrn,doctor,ward
A1,Seen by Quillfeather. Drowsy.,77,Quillfeather,7
A2,Alert.,78,Roe,9
A3,,79,,
"""
COLUMNS = {
    "id": "acc",
    "text": "body",
    "patient": "mrn",
    "identifying": "doctor=provider",
    "metadata": "ward",
}


@pytest.fixture
def api(ams, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    return ams.api(ams.lead)


@pytest.fixture
def upload(ams, api):
    def upload(content, route="imports/", **fields):
        file = SimpleUploadedFile("a.csv", content.encode())
        return api.post(ams.api_url(route), {"file": file, **fields}, format="multipart")

    return upload


def finished(api, reply):
    assert reply.status_code == 202, reply.json()
    run_jobs()
    return api.get(reply["Location"]).json()


def test_a_file_is_imported_with_its_columns_and_can_be_undone(ams, api, upload, served, tmp_path):
    reply = upload(TABLE, **COLUMNS, queue="false", site="North", colour="red")
    assert reply["Overread-Ignored"] == "colour"
    [waiting] = (tmp_path / "uploads").iterdir()
    assert b"Drowsy" not in waiting.read_bytes()
    done = finished(api, reply)
    assert (done["state"], done["created"], done["skipped"], done["batch"]) == ("done", 2, 1, None)
    assert done["first_skipped"] == [{"file": "a.csv", "row": 4, "reason": "its text is empty"}]
    assert b"its text is empty" in api.get(f"{reply['Location']}skipped.csv").getvalue()
    assert served(ams) == ["Seen by [PROVIDER]. Drowsy.", "Alert."]
    assert ams.study.reports.first().metadata == {"ward": "7", "site": "North"}

    assert finished(api, api.post(f"{reply['Location']}undo/"))["state"] == "undone"
    assert served(ams) == []


def test_a_file_that_raises_a_question_waits_for_the_answer(ams, api, upload):
    reply = upload("k,a,b\n1,Drowsy.,x\n", id="k")
    asked, columns = finished(api, reply), f"{reply['Location']}columns/"
    assert (asked["state"], len(asked["questions"]), asked["read"]) == ("mapping", 1, 0)
    assert api.get(columns).json()["columns"][1] == {"name": "a", "samples": ["Drowsy."]}
    done = finished(api, api.post(columns, {"text": ["a"]}))
    assert (done["created"], done["understood"]["columns"]["id"]) == (1, ["k"])
    assert done["batch"] is not None
    assert api.post(columns, {}).status_code == api.get(columns).status_code == 409


def test_a_review_stores_nothing_and_can_be_discarded(ams, api, upload):
    reply = upload(TABLE, **COLUMNS, review="true")
    assert finished(api, reply)["state"] == "mapping"
    assert api.post(f"{reply['Location']}discard/").status_code == 204
    assert (ams.study.reports.count(), api.get(ams.api_url("imports/")).json()["results"]) == (0, [])


def test_bad_input_is_refused_or_fails_with_its_cause(ams, api, upload):
    assert api.post(ams.api_url("imports/"), {"id": "a"}, format="multipart").json()["field"] == "file"
    assert upload(TABLE, identifying="doctor=WHO").json()["field"] == "identifying"
    failed = finished(api, upload(TABLE, **COLUMNS, encoding="klingon"))
    assert failed["state"] == "failed"
    assert "encoding" in failed["error"]


@pytest.mark.parametrize("name", ["llm-p1", "Llama 3.1:8b"])
def test_labels_and_predictions_come_in_and_the_model_has_one_name(ams, api, upload, name):
    finished(api, upload(TABLE, **COLUMNS))
    labels = "acc,who,ams\nA1,ann,1\nA1,bob,1\n"
    assert finished(api, upload(labels, "imports/labels/", id="acc", annotator="who"))["created"] == 2
    assert finals(ams.study.reports.first()) == {"ams": ("1", "agreed")}

    assert finished(api, upload("id,ams\nA1,0\n", "imports/predictions/", name=name))["created"] == 1
    model = api.get(ams.api_url(f"models/{name}/")).json()
    assert (model["name"], model["id"][:8]) == (name, "outside-")
    assert api.get(ams.api_url(f"models/{model['id']}/")).json() == model
    for either in (name, model["id"]):
        assert command("model", "activate", "ams", either) == f"{name} is active.\n"
    assert name in api.get(ams.api_url("models/other/")).json()["detail"]


def test_sections_are_chosen_and_the_reports_cut_again(ams, api, served):
    ams.add_reports(["FINDINGS: Clear.\nIMPRESSION: Normal.", "No headings."])
    chosen = api.put(ams.api_url("sections/"), {"sections": ["impression"]}).json()
    assert (chosen["sections"], chosen["job"]["state"]) == (["impression"], "queued")
    run_jobs()
    assert "Clear" not in served(ams)[0]
    assert api.get(ams.api_url("sections/")).json()["without_sections"] == 1
