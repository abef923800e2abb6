import pytest
from django.db import connection
from django.forms.models import model_to_dict

from annotation.core import sql
from annotation.models import Assignment, Exposure, Report

SEATS = sql.Query(
    """
    SELECT seat.*, round.*, report.*, exposure.*, seat.seat + 10 FROM annotation_assignment seat
    JOIN annotation_round round ON round.id = seat.round_id
    JOIN annotation_report report ON report.id = round.report_id
    LEFT JOIN annotation_exposure exposure ON exposure.report_id = report.id
    WHERE round.id IN (:rounds) AND seat.state = :state AND round.created_at <= :made ORDER BY seat.id
    """,
    defer="report.metadata",
)


def described(seat):
    return [model_to_dict(each) for each in (seat, seat.round, seat.round.report)]


def test_a_query_gives_what_the_orm_gives(cast):
    rounds = [report.rounds.get() for report in cast.add_reports(3, metadata={"ward": "A"})]
    cast.read(cast.ann)
    made, found = max(round_.created_at for round_ in rounds), set()
    for some in ([], rounds[:1], rounds[1:2], rounds[2:], rounds):
        for state in ("open", "done", "' OR 1=1 --"):
            rows = SEATS.all(rounds=[round_.pk for round_ in some], state=state, made=made)
            expected = Assignment.objects.filter(round__in=some, state=state).order_by("pk")
            assert [described(row[0]) for row in rows] == [described(seat) for seat in expected]
            assert [row[3:] for row in rows] == [[None, seat.seat + 10] for seat in expected]
            found.add(len(rows))
    assert found == {0, 1, 2, 5}


def test_the_instances_of_a_row_are_joined(cast, django_assert_num_queries):
    [report] = cast.add_reports()
    round_ = report.rounds.get()
    with django_assert_num_queries(1):
        first, second = SEATS.column(rounds=[round_.pk], state="open", made=round_.created_at)
        assert first.round is second.round
        assert first.round.report.public_id == report.public_id


def test_writes_are_all_made_and_on_postgresql_at_once(cast, django_assert_num_queries):
    one, other = cast.add_reports(2, queue=False)
    one.metadata = {"ward": "100%s"}
    writes = [
        sql.save(one, "metadata"),
        sql.update(Report, [other.pk], add={"revision": 2}, year=2020),
        *sql.inserts(Exposure(report=report, user=cast.ann) for report in (one, other)),
    ]
    with django_assert_num_queries(1 if sql.POSTGRESQL else 3):
        sql.write(writes)
    stored = cast.study.reports.order_by("pk").values_list("metadata", "revision", "year", "exposures__user")
    assert list(stored) == [({"ward": "100%s"}, 0, None, cast.ann.pk), ({}, 2, 2020, cast.ann.pk)]


@pytest.mark.postgresql
def test_postgresql_keeps_the_plan(cast):
    for _ in range(3):
        cast.claim(cast.ann)
    with connection.cursor() as cursor:
        cursor.execute("SELECT statement FROM pg_prepared_statements")
        assert any("annotation_lane" in text for (text,) in cursor.fetchall())


def test_an_id_too_large_for_the_database_finds_nothing(cast):
    reply = cast.api(cast.ann).post(cast.api_url(f"assignments/{10**30}/skip/"))
    assert reply.status_code == 404
