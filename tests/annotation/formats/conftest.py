import pytest

from annotation.formats import versions
from annotation.formats.layouts import Choices
from annotation.formats.record import Record
from annotation.formats.reports import ReportFiles
from annotation.formats.sources import Source


class Result:
    def __init__(self, files):
        self.items = list(files)
        self.count, self.notes, self.formats = files.check(), files.notes, list(files.formats)
        self.records = [item for item in self.items if isinstance(item, Record)]
        self.skipped = [str(item) for item in self.items if not isinstance(item, Record)]
        self.texts = {record.source_id: record.text for record in self.records}


@pytest.fixture(scope="session")
def read():
    """Reads paths, or files given as a dict of name to content."""

    def read(*files, **choices):
        sources = []
        for file in files:
            if isinstance(file, dict):
                sources += [
                    Source.from_bytes(n, c.encode() if isinstance(c, str) else c) for n, c in file.items()
                ]
            else:
                sources.append(file)
        with ReportFiles(sources, Choices(**choices)) as opened:
            result = Result(opened)
        # A large import is parsed again in place of being kept, and must give the same.
        with pytest.MonkeyPatch.context() as patch, ReportFiles(sources, Choices(**choices)) as opened:
            patch.setattr(versions, "KEPT_BYTES", 0)
            assert list(opened) == result.items
        assert result.count == len(result.items)
        return result

    return read
