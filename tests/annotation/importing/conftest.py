import json

import pytest

from tests.harness.cast import command


@pytest.fixture
def run(tmp_path):
    """Write a file and run an import command on it, giving the counts that are not zero.

    What it understood is left in `run.understood`.
    """

    def run(cast, content, *options, name="a.csv", using="import"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        counts = json.loads(command(using, cast.study.slug, path, "--json", *options))
        run.understood = counts.pop("understood")
        assert counts.pop("read") == sum(counts.values())
        return {status: count for status, count in counts.items() if count}

    return run


@pytest.fixture
def served():
    def served(cast):
        current = cast.study.reports.filter(text_versions__current=True).order_by("pk")
        return list(current.values_list("text_versions__text", flat=True))

    return served
