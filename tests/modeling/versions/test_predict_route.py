import json

from tests.harness.cast import Cast, command

TEXTS = ["Seen 03/04/2021. Acute subdural hematoma.", "No acute hemorrhage."]


def test_posted_text_is_labelled_as_by_the_command_and_not_stored(db, tmp_path):
    cast = Cast(rules=True)
    body = {"reports": [{"text": text} for text in TEXTS], "explain": True}
    reply = cast.api(cast.lead).post(cast.api_url("predict/"), body, headers={"Idempotency-Key": "1"})
    file = tmp_path / "a.csv"
    file.write_text(f"id,text\n1,{TEXTS[0]}\n2,{TEXTS[1]}\n")
    lines = [json.loads(line) for line in command("predict", "head-ct", file, "--explain").splitlines()]
    assert reply.json()["predictions"] == lines
    assert [line["suggestions"]["bleed"]["label"] for line in lines] == ["2", "0"]
    assert "2021" not in lines[0]["text"]
    assert not cast.study.reports.exists()
    assert cast.study.audit_events.get(event="model.predicted").details["texts"] == 2


def test_no_model_and_too_much_text_are_refused(cast):
    api, url = cast.api(cast.lead), cast.api_url("predict/")
    assert api.post(url, {"reports": [{"text": "x"}]}).status_code == 409
    assert api.post(url, {"reports": [{"text": "x" * 300_000}] * 2}).json()["field"] == "reports"
