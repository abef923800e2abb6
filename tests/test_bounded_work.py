"""Reading costs the same in a study of any size."""

import re

from django.db import connection
from django.test.utils import CaptureQueriesContext

GROWING = (
    "annotation_(annotation|answer|assignment|exposure|finallabel|report|revision|round|ruling|suggestion)"
)


def statements(action):
    with CaptureQueriesContext(connection) as captured:
        action()
    return [query["sql"] for query in captured if re.match("SELECT|UPDATE|DELETE", query["sql"])]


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


def test_next_and_submit_never_walk_a_table_that_grows(cast):
    cast.add_reports(3, split="train")
    cast.read(cast.ann)
    walks = []
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            # It would rightly walk tables as small as these, unless told to use any index that serves.
            cursor.execute("SET LOCAL enable_seqscan = off")
        for sql in statements(lambda: read_by_page(cast, cast.browser(cast.bob))):
            cursor.execute(f"{connection.ops.explain_query_prefix()} {sql}")
            steps = [row[-1] for row in cursor.fetchall()]
            walks += [
                (step, sql) for step in steps if re.search(rf"(SCAN|Seq Scan on) ({GROWING}|[UV]\d)\b", step)
            ]
    assert walks == []
