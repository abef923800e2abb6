"""From an empty installation to an exported corpus, on a real server and worker, by keyboard alone."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.running import RunningInstallation, wait_until

pytestmark = pytest.mark.processes

PASSWORD = "correct horse battery"
SIGNS = ["confused and disoriented", "alert and oriented"]
SETTINGS = ["at home", "at work", "in the garden", "on the stairs", "after dinner", "on waking"]
COMPLAINTS = ["cough", "headache", "chest pain"]
NOTES = [f"HPI: Found {s} {place} with {c}." for s in SIGNS for place in SETTINGS for c in COMPLAINTS]


def tab_to(page, target):
    page.wait_for_load_state()
    expect(target).to_be_attached()
    for _ in range(80):
        if target.evaluate("element => element === document.activeElement"):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"Tab never reaches {target}")


def enter(page, role, name):
    tab_to(page, page.get_by_role(role, name=name, exact=True).first)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def fill(page, label, *texts):
    """Type into the field, and into those that follow it."""
    tab_to(page, page.get_by_label(label, exact=True))
    for text in texts:
        page.keyboard.type(text)
        page.keyboard.press("Tab")


def tick(page, label, *keys):
    tab_to(page, page.get_by_label(label))
    for key in keys or ["Space"]:
        page.keyboard.press(key)


def upload(page, file, notes):
    rows = [{"id": f"{file.stem}-{number}", "text": note} for number, note in enumerate(notes)]
    file.write_text("".join(json.dumps(row) + "\n" for row in rows))
    enter(page, "link", "Import")
    with page.expect_file_chooser() as chooser:
        tick(page, "Files")
    chooser.value.set_files(file)
    tick(page, "Queue them all")
    enter(page, "button", "Upload")
    expect(page.get_by_role("heading", name="Check before importing")).to_be_visible(timeout=120_000)
    enter(page, "button", "Import the reports")
    expect(page.get_by_role("button", name="Undo this import")).to_be_visible(timeout=120_000)


def read_all(page, slip_on=None):
    enter(page, "link", "Read")
    page.wait_for_load_state()
    for number in range(1, len(NOTES) + 1):
        expect(page.get_by_role("heading", level=1)).to_have_text(f"Report {number}")
        note = page.locator("#report-text").inner_text()
        page.keyboard.press(str(int(("confused" in note) != (note == slip_on))))
        page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Nothing to read just now")


def test_the_whole_loop(chromium, tmp_path):
    def open_page(address):
        page = chromium.new_context().new_page()
        page.goto(address)
        return page

    with RunningInstallation(tmp_path) as site:
        site.start()
        lead = open_page(re.search(r"http\S+/setup/\S+", site.server.output)[0])
        fill(lead, "User name", "lead", PASSWORD, PASSWORD)
        enter(lead, "button", "Create the account")
        enter(lead, "link", "New study")
        fill(lead, "Title", "Loop")
        tick(lead, "Head CT", "ArrowDown")
        fill(lead, "Patients kept for validation, %", "0", "0")
        enter(lead, "button", "Create the study")
        upload(lead, tmp_path / "notes.jsonl", NOTES)

        enter(lead, "link", "Set up")
        tick(lead, "At most one reader", "ArrowUp")
        enter(lead, "button", "Save the settings")
        people = {}
        for name in ("ann", "bob", "judge"):
            enter(lead, "link", "Members")
            fill(lead, "Name or user name", name)
            if name == "judge":
                tick(lead, "Annotator:", "Space", "Tab", "Space")
            enter(lead, "button", "Invite")
            people[name] = page = open_page(lead.get_by_role("textbox").input_value())
            fill(page, "New password", PASSWORD, PASSWORD)
            enter(page, "button", "Set it and log in")

        read_all(people["ann"])
        read_all(people["bob"], slip_on=NOTES[0])
        judge = people["judge"]
        enter(judge, "link", "Adjudicate")
        enter(judge, "link", "Start with the widest gap")
        judge.wait_for_load_state()
        judge.keyboard.type("1\n")
        expect(judge.get_by_role("heading", level=1)).to_have_text("0 disputes to settle")

        # 35 of 36 agree, and with 18 of each label from one reader chance gives a half.
        enter(lead, "link", "Agreement")
        expect(lead.locator("main")).to_contain_text(f"{(35 / 36 - 0.5) / 0.5:.2f}")

        enter(lead, "link", "Models")
        tab_to(lead, lead.get_by_text("Choose the model yourself"))
        lead.keyboard.press("Enter")
        fill(lead, "Model", "Attention")
        enter(lead, "button", "Train")
        expect(lead.get_by_role("link", name="Version 1").first).to_be_visible(timeout=240_000)
        upload(lead, tmp_path / "more.jsonl", ["HPI: Found confused and disoriented on 03/04/2021."])
        ann = people["ann"]
        enter(ann, "link", "Look again")
        wait_until(lambda: ann.reload() and ann.locator(".suggested").count(), "the suggestion")
        expect(ann.locator(".option", has=ann.locator(".suggested"))).to_contain_text("Altered mental status")
        expect(ann.locator("#report-text .heat").first).to_be_visible()
        expect(ann.locator("#report-text .tag")).to_have_text("[DATE]")

        export = lead.request.get(f"{site.url}/api/v1/studies/loop/export.jsonl").text()
        labels = {line["text"]: line["labels"] for line in map(json.loads, export.splitlines())}
        assert labels == {note: {"ams": str(int("confused" in note))} for note in NOTES}
