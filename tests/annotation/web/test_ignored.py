"""What a route does not take is named, or refused in strict mode."""

import pytest

STRICT = {"Prefer": "handling=strict"}


@pytest.fixture
def api(ams):
    return ams.api(ams.lead)


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "named"),
    [
        ("get", "reports/?q=bleed&limit=5", None, 200, "q"),
        ("get", "reports/?limit=1&limit=2", None, 200, "limit"),
        ("get", "scheme/?a%0D%0Ab=1&%C3%A9=2", None, 200, "a%0D%0Ab, %C3%A9"),
        ("post", "batches/", {"size": 1, "filter": {"site": "a"}}, 201, "filter"),
        ("post", "batches/", {"size": 1, "column": "year"}, 201, "column"),
        ("post", "batches/", {"size": 1, "from_pool": True}, 201, "from_pool"),
        ("post", "reports/", [{"source_id": n, "text": "x", "mrn": 4} for n in (1, 2)], 200, "*.mrn"),
        ("post", "guideline/", {"general": "New.", "version": 7}, 201, "version"),
        ("post", "members/ann/link/", {"days": 3}, 200, "days"),
        ("patch", "", {"title": "New", "titel": "Typo", "test_percent": 15}, 200, "titel, test_percent"),
    ],
)
def test_it_is_named_and_strict_mode_refuses_it_before_any_change(
    ams, api, method, path, body, status, named
):
    ams.add_reports(2, queue=False)
    events = ams.study.audit_events.count()
    refused = getattr(api, method)(ams.api_url(path), body, headers=STRICT)
    assert (refused.status_code, refused.json()["code"]) == (400, "ignored")
    assert named in refused.json()["detail"]
    assert ams.study.audit_events.count() == events

    reply = getattr(api, method)(ams.api_url(path), body)
    assert (reply.status_code, reply["Overread-Ignored"]) == (status, named)


def test_a_key_deep_in_a_body_is_named_by_its_path(ams, api):
    scheme = api.get(ams.api_url("scheme/")).json()
    assert "Overread-Ignored" not in api.put(ams.api_url("scheme/"), scheme, headers=STRICT)
    scheme["tasks"][0]["labels"][1]["colour"] = "red"
    assert api.put(ams.api_url("scheme/"), scheme)["Overread-Ignored"] == "tasks.*.labels.*.colour"


def test_a_repeated_request_names_it_again(ams, api):
    for _ in range(2):
        reply = api.patch(ams.api_url(), {"titel": "x"}, headers={"Idempotency-Key": "1"})
        assert reply["Overread-Ignored"] == "titel"


@pytest.mark.parametrize(
    ("path", "change"),
    [
        ("", {"test_percent": 30}),
        ("", {"slug": "other"}),
        ("", {"state": "closed"}),
        ("members/ann/", {"name": "anne"}),
        ("batches/{batch}/", {"kind": "gold"}),
        ("batches/{batch}/", {"size": 7}),
    ],
)
def test_a_change_that_cannot_be_made_is_refused_whole(ams, api, path, change):
    ams.add_reports()
    url = ams.api_url(path.format(batch=ams.study.batches.get().pk))
    reply = api.patch(url, {"title": "New", **change})
    assert (reply.status_code, [reply.json()["field"]]) == (400, list(change))
    assert api.get(ams.api_url()).json()["title"] != "New"


def test_settings_may_be_sent_back_as_they_were_read(ams, api):
    settings = api.get(ams.api_url()).json()
    assert api.patch(ams.api_url(), settings | {"title": "New"}).json() == settings | {"title": "New"}
