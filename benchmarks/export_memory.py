"""Peak memory of an export as the study grows: of `overread export`, or of the web process that streams it.

    python -m benchmarks.export_memory [--reports 10000 100000 1000000] [--rest] [--folder KEEP]

The reports are synthetic, and the command's times include start-up. A million need 8 GB of disk. Linux
only.
"""

import argparse
import csv
import io
import os
import subprocess
import time
from pathlib import Path
from typing import IO

from benchmarks.installation import MANAGE, RunningInstallation
from benchmarks.serving import STUDY, Server, filled

STALL_SECONDS = 30


def count_reports(stream: IO[bytes], suffix: str) -> int:
    if suffix == "jsonl":
        return sum(1 for _ in stream)
    return sum(1 for _ in csv.reader(io.TextIOWrapper(stream, "utf-8", newline=""))) - 1


def by_command(site: RunningInstallation, suffix: str) -> tuple[int, float, float]:
    """Reports, peak megabytes and CPU seconds, start-up included."""
    command = [*MANAGE, "export", STUDY, "--format", suffix]
    with subprocess.Popen(command, env=site.environment, stdout=subprocess.PIPE) as process:
        assert process.stdout
        reports = count_reports(process.stdout, suffix)
        usage = os.wait4(process.pid, 0)[2]
    return reports, usage.ru_maxrss / 1024, usage.ru_utime + usage.ru_stime


def by_rest(site: RunningInstallation, suffix: str) -> tuple[int, float, float]:
    """The peak is that of the server's largest process."""
    server = Server(site, ["lead"])
    try:
        before = server.cpu_seconds()
        reply = server.download(f"export.{suffix}")
        # A server that ran ahead of a slow client would pile the corpus up in memory.
        time.sleep(STALL_SECONDS)
        reports = count_reports(reply, suffix)
        statuses = [Path(f"/proc/{process.pid}/status").read_text("utf-8") for process in server.family()]
        peak = max(int(status.partition("VmHWM:")[2].split()[0]) for status in statuses)
        return reports, peak / 1024, server.cpu_seconds() - before
    finally:
        site.kill_all()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reports", type=int, nargs="+", default=[10_000, 100_000, 1_000_000])
    parser.add_argument("--formats", nargs="+", choices=["jsonl", "csv"], default=["jsonl", "csv"])
    parser.add_argument("--rest", action="store_true", help="download from a server, stalling at first")
    parser.add_argument("--folder", type=Path, help="keep the filled studies here, for another run")
    options = parser.parse_args()
    for count in options.reports:
        with filled(count, options.folder) as site:
            for suffix in options.formats:
                reports, megabytes, cpu = (by_rest if options.rest else by_command)(site, suffix)
                if reports != count:
                    raise RuntimeError(f"The export held {reports:,} reports in place of {count:,}.")
                print(f"{count:>9,} {suffix:<5} {megabytes:.0f} MB, CPU {cpu:.1f} s", flush=True)


if __name__ == "__main__":
    main()
