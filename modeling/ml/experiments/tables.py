"""Combining the results of an experiment's cells."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from modeling.ml.errors import ModelError
from modeling.ml.experiments.obeid_tables import obeid_outcome
from modeling.ml.experiments.plan import Cell
from modeling.ml.experiments.shapes import Outcome
from modeling.ml.experiments.shin_tables import OTHER_COLUMNS, shin_outcome
from modeling.ml.intervals import Statistic


def combine(
    cells: Sequence[Cell],
    results: Sequence[Mapping[str, Any]],
    human_agreement: Mapping[str, Statistic] | None = None,
    titles: Mapping[str, str] | None = None,
) -> Outcome:
    """Combine cells' results, in any order, into tables. Percent agreement and titles are by task key."""
    done = {json.dumps(result["cell"], sort_keys=True): result for result in results}
    ordered = [done[key] for cell in cells if (key := json.dumps(cell, sort_keys=True)) in done]
    if len(ordered) < len(cells):
        raise ModelError(f"Only {len(ordered)} of the experiment's {len(cells)} cells have finished.")
    if len({result["fingerprint"] for result in ordered}) > 1:
        raise ModelError("The labelled reports changed while the experiment ran. Start it again.")
    # A title may head a column, so one that another column has is told apart by its key.
    uses = Counter([*(titles or {}).values(), *OTHER_COLUMNS])
    names = {key: f"{title} ({key})" if uses[title] > 1 else title for key, title in (titles or {}).items()}

    def title_of(key: str) -> str:
        return names.get(key, key)

    if cells[0]["experiment"] == "shin":
        return shin_outcome(ordered, human_agreement or {}, title_of)
    return obeid_outcome(ordered, title_of)
