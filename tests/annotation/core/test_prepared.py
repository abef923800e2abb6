from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from annotation.core.prepared import prepared
from annotation.models import Assignment, Report


def seats(round_ids, state, before):
    return (
        Assignment.objects.filter(round__in=round_ids, state=state, round__created_at__lt=before)
        .select_related("round__report")
        .order_by("pk")
    )


def described(rows):
    return [(seat.pk, seat.round.tasks, seat.round.open, seat.round.report.created_at) for seat in rows]


def test_a_prepared_query_gives_what_the_plain_one_gives(cast):
    rounds = [report.rounds.get().pk for report in cast.add_reports(3)]
    cast.read(cast.ann)
    quick, now = prepared(seats), timezone.now()
    found = set()
    for round_ids in ([], rounds[:1], rounds[1:2], rounds[2:], rounds, [rounds[-1] + 1]):
        for state in ("open", "done", "' OR 1=1 --"):
            for before in (now, now - timedelta(hours=1)):
                rows = quick(round_ids, state, before)
                assert described(rows) == described(seats(round_ids, state, before))
                found.add(len(rows))
    assert found == {0, 1, 2, 5}


def test_an_id_too_large_for_the_database_finds_nothing(cast):
    reply = cast.api(cast.ann).post(cast.api_url(f"assignments/{10**30}/skip/"))
    assert reply.status_code == 404


@pytest.mark.django_db(transaction=True)
def test_threads_share_a_prepared_query_but_not_its_values_or_connection(cast):
    expected = {report.pk: report.public_id for report in cast.add_reports(8)}
    public_id = prepared(lambda pk: Report.objects.filter(pk=pk).values_list("public_id", flat=True))

    def ask(pk):
        try:
            return {public_id(pk)[0] for _ in range(20)}
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(ask, expected)) == [{value} for value in expected.values()]
