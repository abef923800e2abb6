"""Combining the results of an experiment's cells."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from modeling.ml.errors import ModelError
from modeling.ml.experiments.obeid_tables import obeid_outcome
from modeling.ml.experiments.plan import Cell
from modeling.ml.experiments.shapes import Outcome
from modeling.ml.experiments.shin_tables import shin_outcome
from modeling.ml.intervals import Statistic


def combine(
    cells: Sequence[Cell],
    results: Sequence[Mapping[str, Any]],
    human_agreement: Mapping[str, Statistic] | None = None,
) -> Outcome:
    """`results` may be in any order. `human_agreement` is the readers' percent agreement, by task key."""
    done = {json.dumps(result["cell"], sort_keys=True): result for result in results}
    ordered = [done[key] for cell in cells if (key := json.dumps(cell, sort_keys=True)) in done]
    if len(ordered) < len(cells):
        raise ModelError(f"Only {len(ordered)} of the experiment's {len(cells)} cells have finished.")
    if len({result["fingerprint"] for result in ordered}) > 1:
        raise ModelError("The labelled reports changed while the experiment ran. Start it again.")
    if cells[0]["experiment"] == "shin":
        return shin_outcome([run for result in ordered for run in result["runs"]], human_agreement or {})
    return obeid_outcome(ordered)
