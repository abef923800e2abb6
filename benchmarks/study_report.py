"""What the study report, the ethics sheet and destruction cost in a large study. Linux only.

    python -m benchmarks.study_report [--reports 100000]

The study is synthetic, with five questions, two readings of every report and no model.
"""

import argparse
import os
import subprocess
import tempfile
import time
from pathlib import Path

from benchmarks.installation import MANAGE
from benchmarks.serving import STUDY, filled


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reports", type=int, default=100_000)
    count = parser.parse_args().reports
    with filled(count, None) as site, tempfile.TemporaryDirectory() as folder:
        report = Path(folder) / "report.html"
        for name, arguments in {
            "start-up": ["study", "list"],
            "report": ["report", STUDY, "--output", str(report)],
            "ethics sheet": ["study", "ethics", STUDY],
            "destruction": ["study", "destroy", STUDY, "--confirm", STUDY],
        }.items():
            began = time.monotonic()
            process = subprocess.Popen([*MANAGE, *arguments], env=site.environment, stdout=subprocess.DEVNULL)
            _, status, usage = os.wait4(process.pid, 0)
            if status:
                raise RuntimeError(f"The {name} failed.")
            cpu, megabytes = usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
            print(
                f"{name:<13} CPU {cpu:.1f} s, wall {time.monotonic() - began:.0f} s, {megabytes:.0f} MB",
                flush=True,
            )
        print(f"The report of {count:,} reports has {report.stat().st_size / 1024:.0f} KB.")


if __name__ == "__main__":
    main()
