import pytest
import requests
from django.test import Client

from annotation.accounts import services as accounts
from annotation.accounts import single_sign_on
from annotation.core.permissions import OPERATOR
from annotation.models import User
from tests.harness.cast import command
from tests.harness.logging_in import events, is_in, log_in, set_up_phone, with_password
from tests.harness.oidc_provider import running_provider


@pytest.fixture
def provider(settings, db):
    with running_provider(settings) as running:
        yield running


def way_back(client, start="/login/oidc/", **fields):
    address = client.post(start, fields).context["address"]
    return requests.get(address, allow_redirects=False, timeout=30).headers["Location"]


def sign_on(client=None, start="/login/oidc/", **fields):
    client = client or Client()
    return client, client.get(way_back(client, start, **fields), follow=True)


def connect(user):
    client, page = sign_on(log_in(with_password(user).username)[0], "/account/oidc/")
    return client, page.text


def link_form(client, user):
    user.refresh_from_db()
    return client.get(accounts.issue_password_link(actor=OPERATOR, user=user)).url


def test_a_connected_account_logs_in_and_goes_where_it_was_going(ams, provider):
    assert "You can now log in with Hospital ID" in connect(ams.ann)[1]

    client, page = sign_on(next="/account/")
    assert (page.redirect_chain, page.context["user"]) == ([("/account/", 302)], ams.ann)
    assert events("user.logged_in")[-1]["method"] == "oidc"
    assert "prompt" not in provider.asked
    assert single_sign_on.connections().get().extra_data == {}

    client.post("/logout/")
    assert is_in(sign_on(client)[0])
    assert provider.asked["prompt"] == "login"

    command("user", "disconnect", "ann")
    assert not is_in(client)
    assert not is_in(sign_on()[0])


def test_an_invitation_can_be_taken_up_without_a_password(ams, provider):
    client, other = Client(), Client()
    stale = link_form(other, ams.ann)
    assert is_in(sign_on(client, link_form(client, ams.ann), single_sign_on="")[0])
    assert sign_on()[1].context["user"] == ams.ann
    assert "no longer works" in other.post(stale, {"single_sign_on": ""}).text


@pytest.mark.parametrize(
    ("claims", "has_password", "admitted"),
    [
        ({"email": "Kay@example.org", "email_verified": True}, False, True),
        ({"email": "kay@example.org", "email_verified": True}, True, False),
        ({"email": "kay@example.org", "email_verified": "false"}, False, False),
        ({"email": "kay@example.org"}, False, False),
        ({"email": "kay@example.org", "xms_edov": True}, False, True),
        ({"email": "kay@example.org", "xms_edov": False}, False, False),
        ({"email": "\N{KELVIN SIGN}ay@example.org", "email_verified": True}, False, False),
        ({"preferred_username": "kay@example.org", "email_verified": True}, False, False),
        ({"email": "ann", "email_verified": True}, False, False),
        ({"email": "new@example.org", "email_verified": True}, False, False),
    ],
)
def test_only_a_verified_email_takes_up_an_unused_account(ams, provider, claims, has_password, admitted):
    kay = ams.join("kay@example.org", "annotator")
    if has_password:
        with_password(kay)
    provider.person |= claims
    users = User.objects.count()

    client, page = sign_on()

    assert is_in(client) == admitted
    assert ("No account here is connected" in page.text) != admitted
    assert User.objects.count() == users
    provider.person["sub"] = "a later holder of the address"
    assert not is_in(sign_on()[0])


def test_an_identity_opens_one_account_and_only_at_its_issuer(ams, provider, settings):
    connect(ams.ann)
    assert "connected to another account" in connect(ams.bob)[1]
    with running_provider(settings):
        assert not is_in(sign_on()[0])


@pytest.mark.parametrize(
    "claims", [{"aud": "another"}, {"iss": "another"}, {"exp": 1}, {"nonce": "old"}, {"sub": "another"}]
)
def test_a_wrong_id_token_is_refused(ams, provider, claims):
    connect(ams.ann)
    provider.token_claims = claims
    client, page = sign_on()
    assert not is_in(client)
    assert "Hospital ID failed" in page.text


def test_the_way_back_works_only_in_the_browser_that_set_out(ams, provider):
    connect(ams.ann)
    other = Client()
    other.get(way_back(Client()))
    assert not is_in(other)


def test_faults_end_in_a_sentence_on_the_login_page(provider, settings):
    settings.OVERREAD_OIDC_CLIENT_SECRET = "wrong"
    assert "Hospital ID failed" in sign_on()[1].text
    provider.person = None
    assert "was cancelled" in sign_on()[1].text
    settings.OVERREAD_OIDC_ISSUER += "/.well-known/nothing"
    assert "Hospital ID failed" in Client().post("/login/oidc/", follow=True).text
    assert len(events("user.login_failed")) == 3
    settings.OVERREAD_OIDC_ISSUER = provider.issuer.removeprefix("http://")
    assert "an https:// address" in Client().post("/login/oidc/", follow=True).text


def test_it_gets_round_neither_a_second_factor_nor_a_disabled_account(ams, provider, settings):
    connect(ams.ann)
    settings.OVERREAD_REQUIRE_SECOND_FACTOR = True
    client, _ = sign_on()
    assert not is_in(client)
    set_up_phone(client, "/login/second-factor/")
    settings.OVERREAD_OIDC_HAS_SECOND_FACTOR = True
    assert "Enter your code" in sign_on()[1].text
    command("user", "disable", "ann")
    assert "is disabled" in sign_on()[1].text


def test_where_the_provider_has_the_second_factor_nothing_else_lets_its_users_in(ams, provider, settings):
    connect(ams.ann)
    settings.OVERREAD_REQUIRE_SECOND_FACTOR = settings.OVERREAD_OIDC_HAS_SECOND_FACTOR = True
    assert is_in(sign_on()[0])
    assert ams.api(ams.ann).get(ams.api_url()).status_code == 200
    assert "logs in with Hospital ID" in log_in("ann")[1].text

    provider.person, client = {"sub": "whoever holds a link"}, Client()
    assert "connected to another" in sign_on(client, link_form(client, ams.ann), single_sign_on="")[1].text
    assert not is_in(client)


def test_a_link_alone_connects_nobody_to_an_account_with_a_second_factor(ams, provider):
    set_up_phone(log_in(with_password(ams.ann).username)[0])
    client = Client()
    assert "Log in first" in sign_on(client, link_form(client, ams.ann), single_sign_on="")[1].text
    assert not single_sign_on.is_connected(ams.ann)


def test_someone_who_signs_on_is_not_invited_to_set_a_password(ams, provider):
    lead = ams.browser(ams.lead)
    waiting = lead.get(ams.url("members/")).text.count("No password yet")
    single_sign_on.connect(user=ams.ann, identity=single_sign_on.Identity("ann", ""))
    page = lead.post(ams.url("members/"), {"username": "ann", "roles": ["analyst"]}, follow=True).text
    assert "has an account already" in page
    assert page.count("No password yet") == waiting - 1
    assert events("user.link_issued") == []


def test_failed_callbacks_cannot_fill_the_trail_and_lock_nobody_out(ams, provider):
    connect(ams.ann)
    for _ in range(8):
        Client().get("/login/oidc/callback/")
    assert len(events("user.login_failed")) == 5
    for host in range(25):
        Client(REMOTE_ADDR=f"10.0.3.{host}").get("/login/oidc/callback/")
    assert len(events("user.login_failed")) == 20
    assert is_in(sign_on()[0])


@pytest.mark.parametrize(
    ("trusted", "claims", "admitted"),
    [
        ("email", {"email": "kay@example.org"}, True),
        ("email", {"email": "kay@example.org", "email_verified": False}, False),
        ("upn", {"upn": "Kay@example.org", "email": "other@example.org"}, True),
        ("upn", {"email": "kay@example.org"}, False),
    ],
)
def test_the_operator_may_vouch_for_a_claim(provider, settings, trusted, claims, admitted):
    User.objects.create_user("kay@example.org")
    settings.OVERREAD_OIDC_EMAIL_CLAIM = trusted
    provider.person |= claims
    assert is_in(sign_on()[0]) == admitted
    assert ("profile" in provider.asked["scope"]) == (trusted == "upn")


@pytest.mark.parametrize("method", ["client_secret_basic", "client_secret_post"])
def test_the_client_authenticates_as_the_operator_chose(ams, provider, settings, method):
    settings.OVERREAD_OIDC_AUTH_METHOD = method
    assert "You can now log in" in connect(ams.ann)[1]
    assert provider.method == method
