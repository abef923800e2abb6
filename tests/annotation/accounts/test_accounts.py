import pytest
from django.core.management import CommandError
from django.test import Client

from annotation.accounts import services as accounts
from annotation.models import ApiToken, User
from tests.harness.cast import command

PASSWORD = "correct horse battery"


def test_the_setup_link_makes_one_administrator(db):
    link, client = accounts.setup_link(), Client()
    form = {"username": "boss", "password": PASSWORD, "again": PASSWORD}
    assert client.post("/setup/guess/", form).status_code == 404
    assert "too short" in client.post(link, {**form, "password": "a", "again": "a"}).text

    assert client.post(link, form).url == "/"

    assert User.objects.get().is_superuser
    assert accounts.setup_link() is None
    assert Client().post(link, {**form, "username": "second"}).status_code == 404


def test_a_new_user_gets_in_only_by_their_link_which_works_once(db):
    command("study", "create", "ct", "--scheme", "head-ct")
    link = command("user", "add", "Dr.Ng", "--study", "ct", "--role", "annotator").strip()
    assert link.startswith("http://127.0.0.1:8000/set-password/")
    assert not User.objects.get().has_usable_password()
    client = Client()

    form_address = client.get(link).url
    client.post(form_address, {"new_password1": PASSWORD, "new_password2": PASSWORD})

    assert client.get("/studies/ct/").status_code == 200
    assert "no longer works" in Client().get(link).text
    assert Client().post("/login/", {"username": "dr.ng", "password": PASSWORD}).url == "/"
    assert command("user", "add", "dr.ng", "--study", "ct", "--role", "lead") == ""
    assert User.objects.get().memberships.get().roles == ["lead", "annotator"]


def test_a_token_is_stored_hashed_and_can_be_revoked(ams):
    token = command("user", "token", "ann").strip()
    stored = ApiToken.objects.get()
    assert token[10:] not in str(vars(stored))

    def status(token):
        return Client().get(ams.api_url("scheme/"), headers={"Authorization": f"Bearer {token}"}).status_code

    assert (status(token), status(token[:-1]), status(stored.digest)) == (200, 401, 401)
    ams.browser(ams.bob).post(f"/account/tokens/{stored.pk}/revoke/")
    assert status(token) == 200
    ams.browser(ams.ann).post(f"/account/tokens/{stored.pk}/revoke/")
    assert status(token) == 401


def test_a_session_cannot_be_used_by_another_site(ams):
    client = Client(enforce_csrf_checks=True)
    client.force_login(ams.ann)
    assert client.post(ams.api_url("next/")).status_code == 403


def test_an_administrator_sees_inside_a_study_only_after_joining(ams):
    User.objects.filter(pk=ams.outsider.pk).update(is_superuser=True)
    browser = ams.browser(ams.outsider)
    assert browser.get(ams.url()).status_code == 404
    assert browser.post(ams.url("join/"), follow=True).status_code == 200
    assert ams.study.audit_events.filter(event="member.joined_as_lead", actor=ams.outsider).exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("study create AMS --scheme ams", "already a study named AMS"),
        ("study create a/b --scheme ams", "letters, digits"),
        ("study create new --scheme nope.toml", "nope.toml cannot be read"),
        ("study create new --scheme ams --readers 0", "readers: Ensure this value"),
        ("study create new --scheme ams --dev-percent 50 --test-percent 50", "some patients for training"),
        ("user add cy --study nope --role lead", "no study named nope. The studies are: ams."),
        ("user add c<y --study ams --role lead", "Enter a valid username"),
        ("user token nobody", "no user named nobody"),
    ],
)
def test_commands_refuse_in_a_sentence(ams, arguments, message):
    with pytest.raises(CommandError, match=message):
        command(*arguments.split())


def test_a_study_of_synthetic_reports_says_so_however_it_was_made(cast):
    browser, api = cast.browser(cast.lead), cast.api(cast.lead)
    form = {"title": "a", "scheme": "ams", "readers": 2, "dev_percent": 15, "test_percent": 15}
    browser.post("/new-study/", form | {"synthetic": "on"})
    api.post("/api/v1/studies/", {"slug": "b", "scheme": "ams", "synthetic": True})
    command("study", "create", "c", "--scheme", "ams", "--synthetic")
    command("user", "add", "lead", "--study", "c", "--role", "lead")
    for slug in ("a", "b", "c", "head-ct"):
        assert ("Synthetic data" in browser.get(f"/studies/{slug}/").text) == (slug != "head-ct")


def test_disabling_an_account_ends_its_links_for_good(ams):
    link, halfway = command("user", "link", "ann").strip(), Client()
    form_address = halfway.get(link).url
    command("user", "disable", "ann")
    command("user", "enable", "ann")
    assert "no longer works" in Client().get(link).text
    assert "no longer works" in halfway.get(form_address).text
    assert Client().get(command("user", "link", "ann").strip()).status_code == 302


def test_a_new_link_ends_the_old_one_but_no_session(ams):
    working, old, halfway = ams.browser(ams.ann), command("user", "link", "ann").strip(), Client()
    form_address = halfway.get(old).url
    new = command("user", "link", "ann").strip()
    assert "no longer works" in Client().get(old).text
    assert "no longer works" in halfway.get(form_address).text
    assert Client().get(new).status_code == 302
    assert working.get("/account/").status_code == 200
