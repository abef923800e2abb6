"""CPU and peak memory of backup, restore and key rotation as an installation grows.

    python -m benchmarks.backup_scale [--reports 10000 100000] [--into postgres://...]

Times include start-up. The reports are synthetic and read twice. Only 1,000 keep their originals, and there
are no stored files, so a real study costs more. Linux only.
"""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path

from benchmarks.installation import MANAGE, RunningInstallation
from benchmarks.serving import filled


def measure(site: RunningInstallation, label: str, *arguments: object) -> None:
    command = [*MANAGE, *map(str, arguments)]
    with subprocess.Popen(command, env=site.environment, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{label} failed.")
    print(
        f"  {label}: CPU {usage.ru_utime + usage.ru_stime:.1f} s, {usage.ru_maxrss / 1024:.0f} MB", flush=True
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reports", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--into", default="", metavar="URL", help="restore on this PostgreSQL server")
    options = parser.parse_args()
    for count in options.reports:
        with filled(count, None) as site, tempfile.TemporaryDirectory() as folder:
            backup = Path(folder) / "backup.zip"
            measure(site, "backup", "backup", backup, "--with-keys")
            print(f"  the file: {backup.stat().st_size / 1e6:.0f} MB")
            with RunningInstallation(folder, DATABASE_URL=options.into) as restored:
                measure(restored, "restore", "restore", backup)
            measure(site, "rotation", "keys", "rotate")


if __name__ == "__main__":
    main()
