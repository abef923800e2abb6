"""The main job on real reports, through the real commands; then the time that the demo takes to start.

    python benchmarks/main_job.py PATH/TO/brain-mri [--seed 0] [--no-demo]

The folder holds scheme.toml and reports.csv (id, split, stroke, text). The run is embedded unless
DATABASE_URL and REDIS_URL are set. Memory is the peak, sampled ten times a second, of the summed resident
sizes of `overread train` and, on Redis, every process of `overread worker`. Exits with 1 on a missed target.
"""

import argparse
import json
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from benchmarks.installation import Client, RunningInstallation, Service, wait_until

NEW_REPORT = "Focal diffusion restriction in the left corona radiata, in keeping with acute infarction."


def peak_megabytes(command: Service, helpers: list[Service]) -> float:
    """Wait for the command to succeed, watching its memory and that of the services that work for it."""
    peak = 0
    while command.process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            processes = [process for service in (command, *helpers) for process in service.family()]
            peak = max(peak, sum(process.memory_info().rss for process in processes))
        time.sleep(0.1)
    if command.process.returncode:
        sys.exit(command.output)
    return peak / 1e6


def main_job(corpus: Path, seed: int) -> bool:
    with tempfile.TemporaryDirectory() as folder, RunningInstallation(folder) as site:
        database = "PostgreSQL" if site.database_server else "SQLite"
        print(f"{database}, {'Celery workers on Redis' if site.redis_url else 'embedded worker'}")
        site.run("study", "create", "mri", "--scheme", corpus / "scheme.toml")
        site.run("user", "add", "lead", "--study", "mri", "--role", "lead")
        site.run("import", "mri", corpus / "reports.csv", "--split", "split", "--no-queue")
        site.run("import-labels", "mri", corpus / "reports.csv")

        started = time.monotonic()
        training = site.launch("train", "mri", "--model", "nam", "--seed", seed, "--test", "--json")
        if site.redis_url:
            # Started any sooner, it would take the retraining that the labels queued and `train` replaces.
            training.wait_for_output("No worker has taken the job")
        megabytes = peak_megabytes(training, [site.launch("worker")] if site.redis_url else [])
        seconds = time.monotonic() - started
        [result] = [json.loads(line) for line in training.output.splitlines() if line.startswith("{")]
        test = result["tasks"]["stroke"]["test"]
        print(f"F1 of stroke on {test['n']} test reports: {test['f1']['1']:.3f} (target 0.93)")
        print(f"Training: {seconds:.0f} s (target 120), {megabytes:.0f} MB (target 1,500)")

        site.serve()
        lead = Client(site.port, "mri", site.run("user", "token", "lead").strip())
        for attempt in ("first", "second"):
            started = time.monotonic()
            suggestion = suggestion_for(lead, source_id=attempt)
            print(
                f"The {attempt} report added by REST: label {suggestion['label']} and a heatmap of "
                f"{len(suggestion['attention'])} words after {time.monotonic() - started:.1f} s"
            )
    return test["f1"]["1"] >= 0.93 and seconds < 120 and megabytes < 1500


def suggestion_for(lead: Client, source_id: str) -> dict:
    [added] = lead.post("reports/", [{"source_id": source_id, "text": NEW_REPORT}]).json
    return wait_until(lambda: lead.get(f"reports/{added['id']}/").json["suggestions"], "a suggestion")[
        "stroke"
    ]


def demo() -> bool:
    with tempfile.TemporaryDirectory() as folder, RunningInstallation(folder) as site:
        times = []
        for _ in range(2):
            started = time.monotonic()
            server = site.launch("demo", "--port", site.port)
            server.wait_for_output("The demo is at", seconds=600)
            wait_until(lambda: Client(site.port).get("/healthz").status == 200, "the server")
            times.append(time.monotonic() - started)
            server.stop()
    print(
        f"The demo serves after {times[0]:.0f} s (target 90), and after {times[1]:.0f} s when started again"
    )
    return times[0] < 90


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--no-demo", action="store_true")
    options = parser.parse_args()
    met = [main_job(options.corpus, options.seed), options.no_demo or demo()]
    sys.exit(not all(met))
