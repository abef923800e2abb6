"""Peak memory and time of `overread import`, as the file grows.

    python -m benchmarks.import_memory [--reports 10000 100000 1000000] [--deidentify]

The reports are synthetic, of 250 words. Each de-identifying process takes its own memory besides.
"""

import argparse
import tempfile
from pathlib import Path

from benchmarks.import_common import measure_import, write_file


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reports", type=int, nargs="+", default=[10_000, 100_000, 1_000_000])
    parser.add_argument("--formats", nargs="+", choices=["csv", "jsonl"], default=["csv", "jsonl"])
    parser.add_argument(
        "--deidentify", action="store_true", help="the memory is then the main process's alone"
    )
    options = parser.parse_args()
    for count in options.reports:
        for suffix in options.formats:
            with tempfile.TemporaryDirectory() as folder:
                path = write_file(Path(folder, f"reports.{suffix}"), count)
                figures = measure_import(path, count, deidentify=options.deidentify)
            print(
                f"{count:>9,} {suffix:<5} {figures['megabytes']:.0f} MB, "
                f"CPU {figures['cpu']:.1f} s, wall {figures['wall']:.1f} s",
                flush=True,
            )


if __name__ == "__main__":
    main()
