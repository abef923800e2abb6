"""The time that the first start takes to upgrade a large synthetic study made by an earlier release.

    python -m benchmarks.upgrade CHECKOUT [--reports 100000]

CHECKOUT is a folder with that release's code. Its own benchmark fills the study, of which 30% is read twice,
so its dependencies must be installed too: 1.0 needs `hl7`.
With DATABASE_URL it uses a scratch database on that server. On SQLite the time includes the backup that
precedes an upgrade.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.installation import RunningInstallation


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--reports", type=int, default=100_000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, RunningInstallation(scratch) as site:
        subprocess.run(
            [sys.executable, "-m", "benchmarks.filling", str(arguments.reports), "--double-read=0.3"],
            cwd=arguments.checkout,
            env=site.environment | {"PYTHONPATH": str(arguments.checkout.resolve())},
            check=True,
        )
        started = time.monotonic()
        studies = json.loads(site.run("study", "list", "--json"))
        print(f"Upgraded in {time.monotonic() - started:.1f} s: {studies}")


if __name__ == "__main__":
    main()
