import re
import time

from playwright.sync_api import expect

from annotation.accounts import second_factor
from annotation.batches import views as batch_views
from tests.harness.logging_in import Phone


def slowed(monkeypatch, module, name):
    """Gives the list of its calls. The reply is late enough for a second click to cut it off."""
    real, calls = getattr(module, name), []

    def slow(*arguments, **named):
        calls.append(real(*arguments, **named))
        time.sleep(0.8)
        return calls[-1]

    monkeypatch.setattr(module, name, slow)
    return calls


def click_twice(page, name):
    """Two separate clicks, which the page's script lets through. Gives the list of the forms sent."""
    sent = []
    page.on("request", lambda request: request.is_navigation_request() and sent.append(request.method))
    button = page.get_by_role("button", name=name)
    button.evaluate("button => { button.click(); setTimeout(() => button.click(), 300); }")
    return sent


def test_drawing_a_batch_with_two_clicks_makes_one(cast, visit, monkeypatch):
    cast.add_reports(6, queue=False)
    slowed(monkeypatch, batch_views.services, "draw_batch")
    page = visit(cast.lead, cast.url("batches/draw/"))
    page.locator("[name=size]").fill("2")
    sent = click_twice(page, "Draw")
    expect(page).to_have_url(re.compile(r"batches/\d+/$"))
    assert (sent.count("POST"), cast.study.batches.count()) == (2, 1)

    page.goto("/account/")
    page.locator("form[action$='tokens/'] button").dblclick()
    expect(page.locator("[value^=ovr_]")).to_be_visible()
    page.reload()
    expect(page.locator("[value^=ovr_]")).to_be_visible()
    assert cast.lead.api_tokens.count() == 1


def test_turning_on_a_second_factor_with_two_clicks_shows_the_recovery_codes(cast, visit, monkeypatch):
    made = slowed(monkeypatch, second_factor, "set_up")
    page = visit(cast.ann, "/account/second-factor/set-up/")
    page.get_by_label("Code that the app shows").fill(Phone(page.content()).code())
    sent = click_twice(page, "Turn it on")
    expect(page.get_by_text(re.compile(r"\d{4} \d{4} \d{4}")).first).to_be_visible()
    [codes] = made
    assert sent.count("POST") == 2
    assert all(code in page.content() for code in codes)
    page.goto("/account/")
    expect(page).to_have_url(re.compile("/account/$"))
