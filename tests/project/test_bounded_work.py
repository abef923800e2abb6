"""Reading, the dashboard, the queues and the report list cost the same in a study of any size."""

import random
import re
import sys
from importlib import import_module

import pytest
from django.conf import settings
from django.db import connection

from annotation.core.bulk import refresh_statistics
from annotation.core.permissions import OPERATOR
from annotation.formats.record import Record
from annotation.importing.outside_labels import OutsideLabels, record_labels
from annotation.reports import views as report_views
from annotation.search import finding
from tests.harness.cast import Cast

GROWING = (
    "annotation_(annotation|answer|assignment|batchitem|dispute|disputedtask|exposure|finallabel|leak|original"
    "|patient|report|revision|round|ruling|suggestion|tally|textversion)"
)


def statements(action, kinds="SELECT|UPDATE|DELETE|WITH"):
    """Each with its values."""
    run = []

    def note(execute, sql, values, *rest):
        run.append((sql, values))
        return execute(sql, values, *rest)

    with connection.execute_wrapper(note):
        action()
    return [(sql, values) for sql, values in run if re.match(kinds, sql)]


def read_by_page(cast, browser):
    seat = browser.get(cast.url("read/")).context["seat"]
    reply = browser.post(
        cast.api_url(f"assignments/{seat.pk}/submit/"), {"answers": cast.answers()}, "application/json"
    )
    assert reply.status_code == 200


def test_next_and_submit_make_as_many_queries_however_far_ahead_a_reader_is(cast):
    cast.add_reports(30, split="dev")
    browser = cast.browser(cast.ann)
    read_by_page(cast, browser)
    early = len(statements(lambda: read_by_page(cast, browser)))
    for _ in range(20):
        cast.read(cast.ann)
    assert len(statements(lambda: read_by_page(cast, browser))) == early


def test_next_plus_submit_takes_few_statements(cast):
    cast.add_reports(5, split="train")
    counts = []
    for client in 2 * [cast.api(cast.ann), cast.api(cast.bob)]:

        def read(client=client):
            seat = client.post(cast.api_url("next/")).json()["assignment"]
            client.post(cast.api_url(f"assignments/{seat}/submit/"), {"answers": cast.answers()}, "json")

        counts.append(len(statements(read, "SELECT|INSERT|UPDATE|DELETE|WITH")))
    # A report's first reader and its last. SQLite cannot send writes together, and has no round trip to save.
    assert counts[2:] == ([18, 19] if connection.vendor == "postgresql" else [25, 27])


def walks(queries):
    found = []
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            # It would rightly walk tables as small as these, unless told to use any index that serves.
            cursor.execute("SET LOCAL enable_seqscan = off")
        for sql, values in queries:
            cursor.execute(f"{connection.ops.explain_query_prefix()} {sql}", values)
            steps = [row[-1] for row in cursor.fetchall()]
            tables = "|".join(
                [GROWING, r"[UV]\d", *(names[-1] for names in re.findall(rf"{GROWING} (\w+)", sql))]
            )
            found += [(step, sql) for step in steps if re.search(rf"(SCAN|Seq Scan on) ({tables})\b", step)]
    return found


def test_next_and_submit_never_walk_a_table_that_grows(cast):
    cast.add_reports(3, split="train")
    cast.read(cast.ann)
    assert walks(statements(lambda: read_by_page(cast, cast.browser(cast.bob)))) == []


# By person and address, the queries of tables that grow.
PAGES = {
    "lead": {
        "/": 0,
        "": 8,
        "api/progress/": 5,
        "batches/": 2,
        "batches/{batch}/": 1,
        "deid/": 5,
        "members/": 1,
        "api/reports/?limit=3": 6,
        "reports/": 11,
        "reports/?state=disputed": 11,
        "reports/?state=excluded": 3,
        "reports/?state=stranded": 5,
        "reports/?label=ams:0": 12,
        "reports/?label=ams:1": 4,
        "reports/?batch={batch}": 12,
        "reports/?reader={reader}": 13,
        "reports/?split=test": 6,
        "reports/?words=nowhere": 5,
        "reports/?words={report}": 13,
        "reports/?state=pool&label=ams:0": 7,
    },
    "judge": {
        "": 1,
        "disputes/": 8,
        "disputes/?task=ams": 9,
        "disputes/?kind=reopened": 2,
        "api/disagreements/?limit=3": 9,
    },
    "ann": {"": 3, "read/history/": 7, "api/assignments/?limit=3": 3},
}


@pytest.fixture
def low_limits(monkeypatch):
    """So that a few dozen reports are a large study."""
    import_module(settings.ROOT_URLCONF)
    limits = {"COUNTED": 4, "LEFT_COUNTED": 2, "PAGE_SIZE": 3, "STEP": 4, "_FEW": 4, "_LISTED": 3}
    for module in [module for name, module in sys.modules.items() if name.startswith("annotation.")]:
        for name in limits.keys() & vars(module):
            if isinstance(vars(module)[name], int):
                monkeypatch.setattr(module, name, limits[name])
    monkeypatch.setattr(report_views, "_SEARCH_SECONDS", 0)


def grow(ams, each):
    """As many reports in the pool, queued, half read, disputed and final."""
    ams.add_reports(each, queue=False, split="train")
    reports = ams.add_reports(4 * each, split="train")
    entries = [OutsideLabels(report.pk, {"ams": "0"}, ams.ann.pk) for report in reports[each:]]
    for label, part in (("1", reports[2 * each : 3 * each]), ("0", reports[3 * each :])):
        entries += [OutsideLabels(report.pk, {"ams": label}, ams.bob.pk) for report in part]
    record_labels(actor=OPERATOR, study=ams.study, entries=entries)
    return reports[-1]


def work(action):
    """The queries of growing tables and, on SQLite, the instructions run, where a live count shows."""
    instructions = []
    if connection.vendor == "sqlite":
        connection.connection.set_progress_handler(lambda: instructions.append(1), 1)
    try:
        return [each for each in statements(action) if re.search(GROWING, each[0])], len(instructions)
    finally:
        if connection.vendor == "sqlite":
            connection.connection.set_progress_handler(None, 0)


def work_of_pages(ams, report):
    values = {"batch": report.batch_items.get().batch_id, "reader": "bob", "report": report.public_id}
    measured = {}
    for name, paths in PAGES.items():
        browser = ams.browser(getattr(ams, name))
        for path in paths:
            address = path.format(**values)
            if path != "/":
                address = ams.api_url(address[4:]) if path.startswith("api/") else ams.url(address)

            def load(browser=browser, address=address):
                assert browser.get(address).status_code == 200

            measured[name, path] = work(load)
    return measured


def test_pages_do_the_same_work_in_a_larger_study(ams, low_limits):
    small = work_of_pages(ams, grow(ams, 6))
    large = work_of_pages(ams, grow(ams, 100))
    pinned = {(name, path): count for name, paths in PAGES.items() for path, count in paths.items()}
    counts = [{page: len(queries) for page, (queries, _) in each.items()} for each in (small, large)]
    assert counts[0] == counts[1]
    # The two databases differ by a statement here and there, so the larger number is pinned.
    assert {page: count for page, count in counts[1].items() if count > pinned[page]} == {}
    assert walks(sql for queries, _ in large.values() for sql in queries) == []
    # Walking even one kind of the new reports would take at least three instructions for each.
    assert [page for page in pinned if large[page][1] - small[page][1] >= 300] == []


def test_a_search_that_pauses_says_so_and_goes_on_without_losing_or_repeating(ams, low_limits, monkeypatch):
    monkeypatch.setattr(finding, "STEP", 20)
    monkeypatch.setattr(report_views, "_FURTHER_SECONDS", 0)
    reports = ams.add_reports(
        [Record(f"{n}", f"Series {n}", split="test" if n % 19 < 2 else "dev") for n in range(90)]
    )
    browser, address, found, pauses = ams.browser(ams.lead), "?split=test", [], 0
    while address:
        page = browser.get(ams.url("reports/") + address)
        found += [row.report for row in page.context["rows"]]
        pauses += "The search has paused after about the newest" in page.text
        link = re.search(r'href="(\?[^"]+)">(Search older reports|Older)<', page.text)
        address = link and link[1].replace("&amp;", "&")
    assert found == [report for n, report in enumerate(reports) if n % 19 < 2][::-1]
    assert pauses >= 2


def test_a_count_that_stops_at_its_limit_says_so(ams, low_limits):
    grow(ams, 6)
    assert "4 or more disputes to settle" in ams.browser(ams.judge).get(ams.url("disputes/")).text


def test_fresh_statistics_never_record_a_table_as_empty(ams):
    ams.add_reports(3)
    analysed = set()

    def note(execute, sql, *rest):
        # Statistics outlast a rollback, and these would mislead the planner in later tests.
        return analysed.add(sql.split()[-1]) if sql.startswith("ANALYZE") else execute(sql, *rest)

    with connection.execute_wrapper(note):
        refresh_statistics()
    assert ('"annotation_report"' in analysed) == (connection.vendor == "postgresql")
    assert '"annotation_answer"' not in analysed


@pytest.mark.sqlite
def test_a_reading_takes_as_much_work_after_a_crowd_has_read(db):
    cast = Cast("ams", readers=3)
    crowd = [cast.join(f"reader{number}", "annotator") for number in range(40)]
    cast.add_reports(100)

    def instructions(readings):
        return work(lambda: [cast.read(random.choice(crowd)) for _ in range(readings)])[1] / readings

    early, _, late = map(instructions, (60, 120, 60))
    assert late < 1.15 * early
