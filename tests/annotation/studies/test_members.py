import pytest

from annotation.accounts import services as accounts
from annotation.core.errors import Conflict, NotAllowed
from annotation.reading.queries import why_no_work
from annotation.search.stranded import stranded
from tests.harness.cast import Cast, finals, state


def change(cast, name, **fields):
    reply = cast.api(cast.lead).patch(cast.api_url(f"members/{name}/"), fields)
    assert reply.status_code == 200, reply.json()


def reason(cast, user):
    assert cast.claim(user) is None
    return why_no_work(cast.study.memberships.get(user=user))


def test_a_reader_who_leaves_frees_their_seat_and_keeps_their_answers(ams):
    ams.add_reports(2)
    read, held = ams.read(ams.ann).report, ams.claim(ams.ann).round.report
    change(ams, "ann", active=False)
    assert ams.api(ams.ann).post(ams.api_url("next/")).status_code == 404

    ams.read(ams.bob)
    ams.read(ams.bob)

    assert state(read) == "final"
    assert list(stranded(ams.study)) == [held]
    ams.read(ams.join("cy", "annotator"))
    assert state(held) == "final"


def test_retired_answers_are_replaced_by_another_readers(ams):
    [report] = ams.add_reports()
    ams.read(ams.ann, ams="0")
    ams.read(ams.bob, ams="0")
    cy = ams.join("cy", "annotator")

    change(ams, "ann", roles=["analyst"], retire_answers=True)

    assert (state(report), finals(report)) == ("reading", {})
    assert ams.claim(ams.bob) is None
    ams.read(cy, ams="0")
    assert finals(report) == {"ams": ("0", "agreed")}
    assert report.annotations.count() == 3


def test_a_dispute_that_every_adjudicator_read_is_listed(ams):
    [report] = ams.add_reports()
    ams.read(ams.join("judge", "annotator"), ams="1")
    ams.read(ams.bob, ams="0")
    assert list(stranded(ams.study)) == [report]
    ams.configure(readers_may_adjudicate=True)
    assert list(stranded(ams.study)) == []


def test_the_page_says_why_there_is_no_work(ams):
    assert "no reports yet" in reason(ams, ams.ann)
    ams.add_reports(queue=False)
    assert "stay unassigned" in reason(ams, ams.ann)
    ams.add_reports()
    ams.read(ams.ann)
    assert "for other readers" in reason(ams, ams.ann)
    ams.claim(ams.bob)
    assert "Other readers have" in reason(ams, ams.join("cy", "annotator"))
    ams.add_reports()
    change(ams, "ann", quota=1)
    assert "quota of 1" in reason(ams, ams.ann)


def test_a_study_keeps_a_lead(ams):
    reply = ams.api(ams.lead).patch(ams.api_url("members/lead/"), {"roles": ["analyst"]})
    assert (reply.status_code, reply.json()["code"]) == (409, Conflict.code)
    assert ams.study.memberships.get(user=ams.lead).roles == ["lead"]


def test_a_lead_cannot_take_over_an_account_that_reaches_other_studies(ams):
    other = Cast("head-ct")
    stranger = other.join("stranger", "lead")
    boss = ams.join("boss", "lead")
    ams.join("stranger", "analyst")
    with pytest.raises(NotAllowed, match="only an administrator"):
        accounts.issue_password_link(actor=boss, user=stranger)
    page = ams.browser(boss).post(
        ams.url("members/"), {"username": "stranger", "roles": ["annotator"]}, follow=True
    )
    assert "set-password" not in page.text
    assert accounts.issue_password_link(actor=boss, user=ams.join("new", "annotator"))


def test_dr_lee_is_a_name_on_pages_and_dr_lee_logs_in(ams):
    lead, form = ams.browser(ams.lead), {"username": "Dr  Lee", "roles": ["annotator"]}
    assert "Send this link to Dr Lee" in lead.post(ams.url("members/"), form).text
    names = [member["name"] for member in ams.api(ams.lead).get(ams.api_url("members/")).json()["results"]]
    assert "dr-lee" in names

    # A namesake is not given the first one's account.
    again = lead.post(ams.url("members/"), {"username": "Dr. Lee", "roles": ["lead"]})
    assert "Somebody already has the user name dr-lee" in again.text
    assert ams.study.memberships.get(user__username="dr-lee").roles == ["annotator"]


def test_a_reader_names_themselves_for_the_pages(ams):
    ams.add_reports()
    ams.read(ams.ann)
    ams.read(ams.bob)
    ams.browser(ams.ann).post("/account/name/", {"name": "Dr <Ng>"})
    for page in ("", "members/", "agreement/"):
        assert "Dr &lt;Ng&gt;" in ams.browser(ams.lead).get(ams.url(page)).text
    assert "Ng" not in ams.api(ams.lead).get(ams.api_url("agreement/")).text


def test_a_button_removes_a_member_and_another_adds_them_back(ams):
    lead, form = ams.browser(ams.lead), {"roles": ["annotator"]}
    page = ams.url(f"members/{ams.study.memberships.get(user=ams.ann).pk}/")
    assert "ann is removed from the study" in lead.post(page, {**form, "remove": ""}, follow=True).text
    lead.post(page, form)
    assert ams.browser(ams.ann).get(ams.url()).status_code == 404
    lead.post(page, {**form, "add_back": ""})
    assert ams.browser(ams.ann).get(ams.url()).status_code == 200

    own = ams.url(f"members/{ams.study.memberships.get(user=ams.lead).pk}/")
    refused = lead.post(own, {"roles": ["lead"], "remove": ""}).text
    assert "A study needs a lead" in refused
    assert "Remove from the study" in refused
