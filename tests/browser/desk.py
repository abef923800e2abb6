"""Short ways to work the reading and adjudicating pages, and to spoil their connection."""

from playwright.sync_api import expect

from annotation.models import Annotation


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def heading(page):
    return page.get_by_role("heading", level=1)


def save(page, then, key="Enter"):
    press(page, key)
    expect(heading(page)).to_have_text(then)


def chosen(page):
    """The answers on screen, with a dash for each that is missing."""
    each = "questions => questions.map(question => question.querySelector(':checked')?.value ?? '-').join('')"
    return page.locator(".question").evaluate_all(each)


def stored():
    """The current answers of every reading, oldest first."""
    return [
        "".join(each.answers.filter(current=True).order_by("task__position").values_list("label", flat=True))
        for each in Annotation.objects.order_by("pk")
    ]


def notice(page, kind):
    return page.locator(f"#notice-{kind}")


def stop_typing(page):
    expect(page.locator("body")).not_to_have_class("keys-paused")


def hold_next(page, pattern):
    """Keep the next such request from the server. Gives a function that lets it go on."""
    held = []
    page.route(pattern, lambda route: held.append(route), times=1)

    def release():
        while not held:
            page.wait_for_timeout(10)
        held[0].continue_()

    return release


def lose_next_reply(page, pattern):
    """The next such request reaches the server, but its reply never reaches the page."""

    def lose(route):
        route.fetch()
        route.abort()

    page.route(pattern, lose, times=1)
