"""Link what Overread declares that it needs at run time, and nothing else, into another environment.

    python .ci/only_dependencies.py SITE_PACKAGES

A dependency that the code imports but `pyproject.toml` omits is then missing there, with no second download.
"""

import sys
from importlib.metadata import distribution
from pathlib import Path

from packaging.requirements import Requirement

target = Path(sys.argv[1])
wanted, seen = [("overread", "")], set()
while wanted:
    if (entry := wanted.pop()) in seen:
        continue
    seen.add(entry)
    name, extra = entry
    found = distribution(name)
    for requirement in map(Requirement, found.requires or []):
        if requirement.marker is None or requirement.marker.evaluate({"extra": extra}):
            wanted += [(requirement.name, each) for each in ("", *requirement.extras)]
    if name != "overread":
        for top in {file.parts[0] for file in found.files or []} - {"..", "__pycache__"}:
            if not (target / top).exists():
                (target / top).symlink_to(str(found.locate_file(top)))
