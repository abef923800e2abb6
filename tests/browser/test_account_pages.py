import re

from playwright.sync_api import expect

from annotation.models import Annotation
from tests.harness.logging_in import PASSWORD, Phone, events, with_password
from tests.harness.oidc_provider import running_provider

AT_LOGIN = re.compile(r"/login/\?next=")


def log_in(page, name):
    page.get_by_label("User name").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Log in", exact=True).click()


def go_away(page, settings):
    """A quarter of an hour passes in the browser, and the server's limit is shortened to match."""
    settings.OVERREAD_IDLE_MINUTES = 1e-6
    page.clock.fast_forward("15:01")


def test_an_idle_screen_is_cleared_and_the_draft_is_there_after_logging_in(cast, visit, settings):
    cast.add_reports(["A small subdural hematoma."])
    page = visit(with_password(cast.ann), "/healthz")
    page.clock.install()
    page.goto(cast.url("read/"))
    for key in "121":
        page.keyboard.press(key)
    with page.expect_response(
        lambda reply: "activity" in reply.url and reply.request.method == "POST"
    ) as told:
        page.clock.fast_forward("01:00")
    told.value.finished()

    go_away(page, settings)

    expect(page).to_have_url(AT_LOGIN)
    expect(page.get_by_role("status")).to_contain_text("you were away")
    assert [event["reason"] for event in events("user.logged_out")] == ["idle"]
    assert "subdural" not in page.content() + page.evaluate("JSON.stringify(localStorage)")

    settings.OVERREAD_IDLE_MINUTES = 15
    log_in(page, "ann")
    expect(page.locator(".question input:checked")).to_have_count(3)
    for key in ("0", "2", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("heading", name="Nothing to read just now")).to_be_visible()
    assert Annotation.objects.count() == 1


def test_a_warning_comes_first_and_the_screen_is_cleared_even_with_no_server(cast, visit):
    cast.add_reports(["A small subdural hematoma."])
    page = visit(cast.ann, "/healthz")
    page.clock.install()
    page.goto(cast.url("read/"))
    page.context.set_offline(True)
    page.clock.fast_forward("14:05")
    expect(page.get_by_text("You are about to be logged out")).to_be_visible()
    page.clock.fast_forward("01:00")
    expect(page.get_by_text("subdural")).to_have_count(0)


def test_a_half_written_guideline_outlives_the_log_off(cast, visit, settings):
    page = visit(with_password(cast.lead), "/healthz")
    page.clock.install()
    page.goto(cast.url("guideline/edit/"))
    page.locator("textarea").first.fill("Count a trace as present.")
    go_away(page, settings)
    expect(page).to_have_url(AT_LOGIN)
    settings.OVERREAD_IDLE_MINUTES = 15
    log_in(page, "lead")
    expect(page.locator("textarea").first).to_have_value("Count a trace as present.")


def test_single_sign_on_and_then_a_required_second_factor(ams, visit, settings):
    ams.join("kay@example.org", "annotator")
    settings.OVERREAD_REQUIRE_SECOND_FACTOR = True
    with running_provider(settings) as provider:
        provider.person |= {"email": "kay@example.org", "email_verified": True}
        page = visit(None, "/account/")
        page.get_by_role("button", name="Log in with Hospital ID").click()
        expect(page.get_by_role("img", name="QR code")).not_to_have_js_property("naturalWidth", 0)
    page.get_by_label("Code that the app shows").fill(Phone(page.content()).code())
    page.keyboard.press("Enter")
    page.get_by_role("link", name="I have kept them").click()
    expect(page.get_by_text("10 recovery codes left")).to_be_visible()
