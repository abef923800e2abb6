from annotation.deid_review import leaks
from annotation.models import AuditEvent
from tests.harness.cast import finals, state


def tell(cast, user, report, **body):
    return cast.api(user).post(cast.api_url(f"reports/{report.public_id}/leak/"), body, format="json")


def test_a_reported_leak_hides_the_report_from_every_reader(cast):
    [report] = cast.add_reports()
    seat = cast.claim(cast.ann)
    cast.claim(cast.bob)

    assert tell(cast, cast.ann, report).status_code == 204

    assert state(report) == "hidden"
    assert cast.claim(cast.ann) is None
    assert cast.claim(cast.bob) is None
    late = cast.api(cast.ann).post(
        cast.api_url(f"assignments/{seat.pk}/submit/"), {"answers": cast.answers()}, format="json"
    )
    assert late.status_code == 409


def test_a_reader_cannot_hide_or_probe_for_a_report_that_they_were_never_served(cast):
    [report] = cast.add_reports()
    refused = tell(cast, cast.ann, report)
    unknown = cast.api(cast.ann).post(cast.api_url("reports/rnone/leak/"))
    assert (refused.status_code, refused.json()) == (404, unknown.json())
    assert state(report) == "reading"


def test_the_note_is_encrypted_and_a_repeated_request_counts_once(cast):
    [report] = cast.add_reports()
    for _ in range(2):
        tell(cast, cast.analyst, report, note="It names Quillfeather")
    [leak] = report.leaks.all()
    assert b"Quillfeather" not in bytes(leak.sealed_note)
    assert leaks.note_of(leak) == "It names Quillfeather"
    assert "Quillfeather" not in str(list(AuditEvent.objects.values()))


def test_dismissing_shows_the_report_again_and_erases_the_note(cast):
    [report] = cast.add_reports()
    cast.read(cast.ann)
    cast.read(cast.bob)
    labels = finals(report)
    tell(cast, cast.bob, report, note="Monro?")

    leaks.dismiss_leaks(actor=cast.lead, study=cast.study, report=report)

    assert (state(report), finals(report)) == ("final", labels)
    assert list(report.leaks.values_list("outcome", "sealed_note")) == [("dismissed", None)]


def test_a_leak_reported_after_the_lead_looked_stays_open(cast):
    [report] = cast.add_reports()
    tell(cast, cast.judge, report)
    seen = report.leaks.get().pk
    tell(cast, cast.analyst, report)
    leaks.dismiss_leaks(actor=cast.lead, study=cast.study, report=report, last_leak=seen)
    assert state(report) == "hidden"
