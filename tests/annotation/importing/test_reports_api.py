import pytest


def post(ams, body, query=""):
    return ams.api(ams.lead).post(ams.api_url(f"reports/{query}"), body, format="json")


def test_added_reports_are_deidentified_queued_and_accounted_for(ams, served):
    body = [
        {"source_id": "007", "text": "Seen 03/14/2024.\r\nAlert.", "source_patient": "P"},
        {"source_id": 8, "text": " "},
    ]
    created, skipped = post(ams, body).json()
    assert created == {
        "id": ams.study.reports.get().public_id,
        "source_id": "007",
        "status": "created",
        "reason": None,
    }
    assert skipped == {"id": None, "source_id": "8", "status": "skipped", "reason": "its text is empty"}
    assert served(ams) == ["Seen [DATE].\nAlert."]
    assert post(ams, body).json()[0] == {**created, "status": "unchanged"}
    assert post(ams, [{"source_id": "007", "text": "Drowsy."}]).json() == [{**created, "status": "updated"}]
    post(ams, [{"source_id": "9", "text": "Calm."}])
    post(ams, [{"source_id": "10", "text": "Calm."}], "?queue=false")
    assert ams.study.batches.get().items.count() == 2


@pytest.mark.parametrize(
    ("body", "detail"),
    [
        ({"source_id": "1", "text": "a"}, "Expected a list"),
        ([{"source_id": "1", "text": "a"}, {"source_id": "2"}], "1.text: This field is required."),
        ([{"source_id": "1", "text": ["a"]}], "0.text: Not a valid string."),
        ([{"source_id": "1", "text": "a", "split": "SECRET"}], "0.split: Give train, dev or test."),
        ([{}] * 2001, "no more than 2000"),
    ],
)
def test_a_malformed_request_names_the_entry_and_stores_nothing(ams, body, detail):
    reply = post(ams, body)
    assert (reply.status_code, ams.study.reports.count()) == (400, 0)
    assert detail in reply.json()["detail"]


def test_the_list_pages_by_cursor_and_withholds_hidden_text(ams):
    first, second, third = ams.add_reports(["One.", "Two.", "Three."])
    ams.study.reports.filter(pk=second.pk).update(hidden=True)
    client = ams.api(ams.lead)
    page = client.get(ams.api_url("reports/?limit=2")).json()
    assert [(r["id"], r["text"]) for r in page["results"]] == [
        (first.public_id, "One."),
        (second.public_id, None),
    ]
    last = client.get(page["next"]).json()
    assert ([r["id"] for r in last["results"]], last["next"]) == ([third.public_id], None)
