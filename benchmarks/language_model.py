"""The whole loop of a language model against a real llama.cpp server, on synthetic reports.

    python -m benchmarks.language_model PATH/TO/llama-server MODEL.gguf

It starts the server on loopback, beside a real `overread serve`. It tries a prompt, kills Overread in the
middle of a run, resumes, shows a reader a suggestion and teaches a fast model. It checks that the parts fit
together, and how close the estimate of tokens is. It measures no accuracy.
"""

import argparse
import csv
import json
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from benchmarks.installation import Client, RunningInstallation, free_port, wait_until

CONTEXT = 2048
WAIT_SECONDS = 900
SCHEME = """
[[tasks]]
key = "bleed"
title = "Is there bleeding?"
labels = [{ code = "no", name = "No" }, { code = "yes", name = "Yes" }]

[[tasks]]
key = "sites"
title = "Where is the blood?"
kind = "multiple"
labels = [{ code = "sdh", name = "Subdural" }, { code = "sah", name = "Subarachnoid" }]

[[tasks]]
key = "shift"
title = "Midline shift"
kind = "number"
unit = "mm"

[[tasks]]
key = "cause"
title = "Stated cause"
kind = "text"
"""


@contextmanager
def llama_server(program: Path, model: Path, log: Path) -> Iterator[str]:
    port = free_port()
    options = ["-m", model, "--host", "127.0.0.1", "--port", port, "-c", CONTEXT, "-np", 1, "-t", 1]
    with log.open("wb") as file, subprocess.Popen([program, *map(str, options)], stderr=file) as process:
        try:
            wait_until(lambda: b"model loaded" in log.read_bytes(), "llama.cpp to start")
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.kill()


def write_files(folder: Path) -> None:
    """Twelve labelled train reports, four of dev, three unlabelled, and one too long for the context."""
    reports, labels = [("id", "text", "split")], [("id", "bleed", "sites", "shift", "cause")]
    for number in range(19):
        finding = f"Subdural bleeding with {number} mm of shift." if number % 2 else "No bleeding."
        split = "dev" if 12 <= number < 16 else "train"
        reports.append((f"a{number}", f"Fall from step {number}. {finding}", split))
        answers = ("yes", "sdh", str(number)) if number % 2 else ("no", "none", "0")
        labels += [(f"a{number}", *answers, "Fall")] * (number < 16)
    reports.append(("long", "The ventricles are normal. " * 500, "train"))
    for name, rows in (("reports.csv", reports), ("labels.csv", labels)):
        with (folder / name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
    (folder / "scheme.toml").write_text(SCHEME, encoding="utf-8")


def posted(client: Client, path: str, **body: Any) -> Any:
    reply = client.post(path, body)
    assert reply.status < 300, reply.text
    return reply.json if reply.text else None


def finished(lead: Client, job: dict[str, Any]) -> Any:
    def ended() -> Any:
        now = lead.get(f"jobs/{job['id']}/").json
        return now["state"] not in ("queued", "running") and now

    job = wait_until(ended, job["title"], WAIT_SECONDS, pause=2)
    assert job["state"] == "done", job
    return job["result"]


def run(site: RunningInstallation, url: str, log: Path) -> None:
    folder = site.folder
    site.run("study", "create", "ct", "--scheme", folder / "scheme.toml")
    site.run("import", "ct", folder / "reports.csv", "--no-queue", "--split", "split")
    site.run("import-labels", "ct", folder / "labels.csv")
    site.run("endpoint", "add", "local", url, "small", "--context-tokens", CONTEXT, "--reply-tokens", 400)
    site.run("endpoint", "change", "local", "--concurrency", 1, "--timeout-seconds", 600)
    site.run("user", "add", "lead", "--study", "ct", "--role", "lead", "--role", "annotator")
    lead = Client(site.port, "ct", site.run("user", "token", "lead").strip())
    site.start()

    def state() -> Any:
        return lead.get("prompts/1/").json

    def asked() -> int:
        return int((now := state())["answered"] + sum(now["failed"].values()))

    posted(lead, "prompts/", endpoint="local")
    estimate = lead.get("prompts/1/size/?scope=trial&limit=1").json["prompt_tokens"]
    print("Trial:", finished(lead, posted(lead, "prompts/1/runs/", scope="trial", limit=1)))
    print(f"Tokens: {estimate} estimated, and {state()['prompt_tokens']} counted by the server")
    print("Disagreements shown:", len(lead.get("prompts/1/disagreements/").json["disagreements"]))

    job = posted(lead, "prompts/1/runs/", scope="pool")
    wait_until(lambda: asked() >= 2, "the run to be under way", WAIT_SECONDS, pause=2)
    site.kill_all()
    site.start()
    finished(lead, job)
    requests = log.read_text(encoding="utf-8", errors="replace").count("processing task")
    print(f"Killed once: {asked()} reports took {requests} requests.")
    print({name: state()[name] for name in ("answered", "unquoted", "failed")})
    assert (asked(), state()["failed"]["too_long"]) == (5, 1)
    assert requests <= 5, "only the request that was in flight may be made twice"

    posted(lead, "batches/", method="random", size=4, suggestion_policy="all")
    posted(lead, "models/prompt-1/activate/")
    while not (offer := posted(lead, "next/"))["suggestions"]:
        posted(lead, f"assignments/{offer['assignment']}/skip/")
    print("A reader was shown:", json.dumps(offer["suggestions"]))
    taught = finished(lead, posted(lead, "models/", model="context-linear", teacher="prompt-1"))
    print("Taught version", taught["version"])
    print("On the ethics sheet:", [each["reports"] for each in lead.get("ethics/").json["transfers"]])
    site.kill_all()
    site.run("study", "destroy", "ct", "--confirm", "ct")
    assert "local, at 127.0.0.1" in site.run("study", "receipt", "ct")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("server", type=Path)
    parser.add_argument("model", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_files(folder)
        with (
            llama_server(arguments.server, arguments.model, folder / "llama.log") as url,
            RunningInstallation(folder) as site,
        ):
            run(site, url, folder / "llama.log")


if __name__ == "__main__":
    main()
