"""Draws the learning curves that `benchmarks.model_curve` saved, with the range of their seeds.

python -m benchmarks.model_curve_plot now.json 1.0.json docs/images/learning-curve.png
"""

import argparse
import json
from pathlib import Path
from statistics import fmean

from matplotlib.figure import Figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("now", "released", "picture"):
        parser.add_argument(name, type=Path)
    arguments = parser.parse_args()
    now, released = (json.loads(path.read_bytes()) for path in (arguments.now, arguments.released))

    figure = Figure(figsize=(6.4, 3.4), layout="constrained")
    axes, sizes = figure.subplots(), [size for size in now if size in released]
    axes.axhline(fmean(now["0"]), color="grey", linestyle="--", label="Rules")
    for title, curve, marker in (("auto", now, "o"), ("auto in release 1.0", released, "s")):
        means, lows, highs = ([summary(curve[size]) for size in sizes] for summary in (fmean, min, max))
        axes.plot(sizes, means, marker=marker, label=title)
        axes.fill_between(sizes, lows, highs, alpha=0.15)
    axes.set(xlabel="Labelled reports", ylabel="Test F1", ylim=(0, 1))
    axes.legend(loc="lower right")
    figure.savefig(arguments.picture, dpi=110)


if __name__ == "__main__":
    main()
