"""From Enter to the next report on screen, in Chromium against the real server on loopback.

    python -m benchmarks.reading_speed [--reports 2000] [--readings 100] [--characters N]

The reports are synthetic. Those timed carry a suggestion and highlights for all five tasks, from a model
trained here, so that the page does all that it ever does. DATABASE_URL selects PostgreSQL. With
--characters, each is its own text repeated to that length.

The browser shares the server's cores.
"""

import argparse
import json
import shutil
import statistics
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from annotation.synthetic import head_ct_reports
from benchmarks.installation import RunningInstallation

LABELLED = 200
# A timer set in an animation frame fires once that frame has been painted.
STOPWATCH = """() => {
  window.waits = [];
  let pressed;
  addEventListener("keydown", (event) => { if (event.key === "Enter") pressed = event.timeStamp; }, true);
  const stop = () => waits.push(performance.now() - pressed);
  new MutationObserver(() => requestAnimationFrame(() => setTimeout(stop)))
    .observe(document.querySelector("main"), { childList: true });
}"""
SESSION = """
from django.test import Client
from annotation.models import User
client = Client()
client.force_login(User.objects.get(username="reader"))
print(client.cookies["sessionid"].value)
"""


def fill(site: RunningInstallation, count: int, characters: int | None) -> None:
    site.add_study("ct", "head-ct", {"reader": "annotator"}, suggestion_policy="all", retrain_every=0)
    rows = [
        {**report.row(), **report.labels, "split": "train"} for report in head_ct_reports(LABELLED + count)
    ]
    if characters:
        for row in rows[LABELLED:]:
            row["text"] = (f"{row['text']}\n" * (characters // len(row["text"]) + 1))[:characters]
    for name, part in (("labelled", rows[:LABELLED]), ("queued", rows[LABELLED:])):
        file = site.folder / f"{name}.jsonl"
        file.write_text("".join(json.dumps(row) + "\n" for row in part), encoding="utf-8")
        site.run("import", "ct", file, "--split", "split")
    site.run("import-labels", "ct", site.folder / "labelled.jsonl")
    site.run("train", "ct", "--model", "nam")
    site.run("shell", "-c", "from annotation.jobs.dispatch import run_jobs; run_jobs()")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reports", type=int, default=2000)
    parser.add_argument("--readings", type=int, default=100)
    parser.add_argument("--characters", type=int)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, RunningInstallation(Path(folder)) as site:
        fill(site, options.reports, options.characters)
        session = site.run("shell", "--no-imports", "-c", SESSION).strip()
        site.serve()
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            context = browser.new_context(viewport={"width": 1280, "height": 800})
            context.add_cookies([{"name": "sessionid", "value": session, "url": site.url}])
            page = context.new_page()
            first = page.goto(f"{site.url}/studies/ct/read/")
            assert first is not None
            kilobytes = len(first.body()) / 1000
            page.evaluate(STOPWATCH)
            assisted = 0
            for done in range(1, options.readings + 1):
                assisted += page.locator(".suggested").count() == 5
                page.keyboard.type("00000", delay=60)
                page.keyboard.press("Enter")
                page.wait_for_function("count => waits.length === count", arg=done)
            waits = page.evaluate("waits")
    percentiles = statistics.quantiles(waits, n=20, method="inclusive")
    print(f"{len(waits)} readings, {assisted} with suggestions, of {options.reports:,} queued reports")
    print(f"The first page is {kilobytes:,.0f} kB")
    print(f"Enter to next report: median {percentiles[9]:.0f} ms, 95th percentile {percentiles[18]:.0f} ms")


if __name__ == "__main__":
    main()
