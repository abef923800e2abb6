"""One filter gives the same reports on the page, by REST and by command, in a list, an export and a draw."""

import json
import time
from urllib.parse import parse_qsl

import pytest
from django.core.management import CommandError

from annotation.core.permissions import OPERATOR
from annotation.formats.record import Record
from annotation.importing.api import reports as reports_api
from annotation.importing.reports import add_reports
from annotation.search import finding
from tests.harness.cast import Cast, command, state


@pytest.fixture
def study(db):
    """0 and 1 are final, 2 is disputed, 3 is queued, and 4 to 6 are in the pool."""
    cast = Cast("ams", deidentify=False)
    texts = ["Confused.", "Not confused.", "Confused at night.", "Alert."]
    cast.reports = [
        cast.add_reports([Record(f"q{n}", text, f"p{n % 2}", "train", metadata={"7": f"0{n}"})])[0]
        for n, text in enumerate(texts)
    ]
    for report, first, second in zip(cast.reports, "101", "100", strict=False):
        cast.import_labels(report, cast.ann, ams=first)
        cast.import_labels(report, cast.bob, ams=second)
    for site, text in (("North", "Confused."), ("North", "Calm."), ("South", "Never confused.")):
        record = Record(text, text, site, "test", icd_codes=("R41.82",), metadata={"Scanner": text[0]})
        [stored] = add_reports(actor=OPERATOR, study=cast.study, records=[record], queue=False, site=site)
        cast.reports.append(cast.study.reports.get(pk=stored.report_id))
    cast.ids = [report.public_id for report in cast.reports]
    cast.client = cast.api(cast.lead)
    return cast


def listed(study, query, client=None):
    url, ids = study.api_url(f"reports/?{query}"), []
    while url:
        page = (client or study.client).get(url, headers={"Prefer": "handling=strict"}).json()
        ids, url = ids + [row["id"] for row in page["results"]], page["next"]
    return [study.ids.index(each) for each in ids]


CASES = {
    "phrase=confused": [0, 1, 2, 4, 6],
    "phrase=confused&mention=negated": [1, 6],
    "phrase=confus*&mention=affirmed&split=train": [0, 2],
    "state=disputed&state=reading": [2, 3],
    "state=stranded": [],
    "label=ams=1": [0],
    "label=AMS=0&label=ams=1&label_source=agreed": [0, 1],
    "reader=BOB": [0, 1, 2],
    "batch={batch}": [3],
    "site=north": [4, 5],
    "site=none&site=South": [0, 1, 2, 3, 6],
    "metadata_is=7=01": [1],
    "metadata_is=7=1": [],
    "metadata_is=scanner=C&metadata_is=scanner=N&phrase=confused": [4, 6],
    "metadata_is=icd_codes=r418": [4, 5, 6],
    "patient={patient}": [1, 3],
    "id={first}&id={last}&id=raaaaaaaaaaaaa": [0, 6],
    "changed_since=2001-01-01": [0, 1, 2, 3, 4, 5, 6],
    "changed_since=2999-01-01T00:00:00+02:00": [],
}


def test_every_door_gives_the_same_reports(study):
    browser, third = study.browser(study.lead), study.reports[3]
    names = {"batch": third.batch_items.get().batch_id, "patient": third.patient.public_id}
    for case, expected in CASES.items():
        query = case.format(**names, first=study.ids[0], last=study.ids[6])
        flags = [f"--{name.replace('_', '-')}={value}" for name, value in parse_qsl(query)]
        lines = {
            "command": command("reports", "ams", "--json", *flags),
            "export": study.client.get(study.api_url(f"export.jsonl?all=true&{query}")).getvalue(),
            "export command": command("export", "ams", "--all", *flags),
        }
        doors = {
            door: [study.ids.index(json.loads(s)["id"]) for s in text.splitlines()]
            for door, text in lines.items()
        }
        doors["list"] = listed(study, f"{query}&limit=2")
        rows = browser.get(study.url(f"reports/?{query}")).context["rows"]
        doors["page"] = [study.reports.index(row.report) for row in reversed(rows)]
        assert doors == dict.fromkeys(doors, expected), case


@pytest.mark.parametrize(
    "query",
    [
        "phrase=*fusion",
        "phrase=",
        "mention=maybe",
        "state=done",
        "label=ams=7",
        "reader=outsider",
        "batch=999",
        "site=West",
        "metadata_is=colour=red",
        "metadata_is=Scanner",
        "patient=p1",
        "id=q1",
        "changed_since=yesterday",
    ],
)
def test_what_cannot_be_asked_is_refused_by_name(study, query):
    name, _, value = query.partition("=")
    for path in ("reports/", "export.csv"):
        reply = study.client.get(study.api_url(f"{path}?{query}"))
        assert (reply.status_code, reply.json()["field"]) == (400, name)
    with pytest.raises(CommandError):
        command("reports", "ams", f"--{name.replace('_', '-')}={value}")
    if value:
        page = study.browser(study.lead).get(study.url(f"reports/?{query}"))
        assert (page.context["rows"], 'role="alert"' in page.text) == ([], True)


def test_a_search_that_runs_out_of_time_goes_on_from_its_next_link(study, monkeypatch):
    monkeypatch.setattr(finding, "STEP", 2)
    monkeypatch.setattr(reports_api, "_SEARCH_SECONDS", 0)
    assert study.client.get(study.api_url("reports/?split=test")).json()["results"] == []
    assert listed(study, "split=test") == [4, 5, 6]


def test_changed_since_gives_each_kind_of_change_and_nothing_else(study):
    def changed_by(action):
        time.sleep(0.002)
        since = study.client.get(study.api_url("reports/?limit=1"))["Overread-As-Of"]
        action()
        return listed(study, f"changed_since={since}")

    def add():
        study.ids.append(study.add_reports(queue=False)[0].public_id)

    def send(text, **fields):
        return lambda: study.add_reports([Record("q3", text, **fields)], queue=False)

    assert changed_by(lambda: None) == []
    assert changed_by(add) == [7]
    assert changed_by(send("Alert.")) == []
    assert changed_by(send("Alert.", metadata={"ward": "2"})) == [3]
    assert changed_by(send("Alert and calm.")) == [3]
    assert changed_by(lambda: study.read(study.ann)) == [3]
    assert changed_by(lambda: study.rule(study.reports[2], ams="1")) == [2]
    exclusion = study.api_url(f"reports/{study.ids[5]}/exclusion/")
    assert changed_by(lambda: study.client.post(exclusion, {"reason": "other", "note": "x"})) == [5]


def draw(study, **body):
    return study.client.post(study.api_url("batches/"), body)


def held(study, batch):
    items = study.study.batches.get(pk=batch["id"]).items.filter(returned_at=None)
    return sorted(study.reports.index(item.report) for item in items)


def test_a_sample_is_drawn_from_what_passes_and_is_no_sample_of_the_whole_pool(study):
    batch = draw(study, size=1, where={"site": ["North"]}, seed=1).json()
    assert held(study, batch) in ([4], [5])
    stored = study.study.batches.get(pk=batch["id"])
    assert (stored.items.get().probability, stored.frame["where"]) == (0.5, {"site": ["North"]})
    assert not hasattr(stored, "sample_frame")
    assert draw(study, method="chosen", where={"batch": [str(stored.pk)]}).status_code == 409


def test_a_result_becomes_a_batch_that_only_its_readers_are_given(study):
    where = {"id": [study.ids[n] for n in (0, 3, 6)]}
    batch = draw(study, method="chosen", where=where, readers=1, allowed_readers=["bob"]).json()
    assert (held(study, batch), batch["frame"]["left_out"]) == ([3, 6], 1)
    assert study.claim(study.ann) is None
    assert {study.read(study.bob).report for _ in range(2)} == {study.reports[3], study.reports[6]}
    assert state(study.reports[3]) == "final"


def test_a_misspelt_or_empty_filter_draws_nothing(study):
    for where in ({"sight": ["North"]}, {"id": []}, {"site": "North"}):
        assert draw(study, method="chosen", where=where).status_code == 400
    assert draw(study).json()["field"] == "size"
    assert study.study.batches.count() == 4


def test_the_page_carries_its_filter_to_a_batch_and_to_an_export(study):
    browser = study.browser(study.lead)
    page = browser.get(study.url("reports/?words=confused&site=North&changed_since=2001-02-03"))
    assert "<mark>Confused</mark>" in page.text
    query = page.context["query"]
    assert "changed_since=2001-02-03&" in query
    assert browser.get(study.url(f"exports/?scope=all&{query}")).context["tally"].reports == 1
    form = {"method": "chosen", "size": 1, "readers": 2, "double_read_percent": 100}
    done = browser.post(study.url(f"batches/draw/?{query}"), form, follow=True)
    assert held(study, {"id": done.context["batch"].pk}) == [4]
    assert "“confused” mentioned; site North" in done.text


def test_a_filter_tells_a_reader_nothing_of_a_report_that_they_could_still_read(ams):
    [report] = ams.add_reports(queue=False)
    ams.import_labels(report, ams="1")
    both = ams.join("both", "lead", "annotator")
    api = ams.api(both)
    assert ams.api(ams.lead).post(ams.api_url("batches/"), {"kind": "gold", "size": 1}).status_code == 201
    for code in "01":
        query = f"label=ams={code}&id={report.public_id}"
        assert api.get(ams.api_url(f"reports/?{query}")).json()["results"] == []
        assert api.get(ams.api_url(f"export.csv?{query}")).json()["code"] == "would_unblind"
        assert "tally" not in ams.browser(both).get(ams.url(f"exports/count/?{query}")).context


def test_an_adjudicator_cannot_ask_who_read_a_report_or_what_came_with_it(study):
    for query in ("reader=ann", "metadata_is=7=01"):
        assert study.browser(study.judge).get(study.url(f"reports/?{query}")).status_code == 403
