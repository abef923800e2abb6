"""The way in for reports: any mix of files, folders and zips becomes one stream of records."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from annotation.formats import limits
from annotation.formats.chains import Chains
from annotation.formats.clarity import SplitLines
from annotation.formats.cleaning import clean
from annotation.formats.decoding import TextFile
from annotation.formats.detect import Hl7File, JsonFile, PlainText, detect, tables_in
from annotation.formats.errors import FormatError, MissingColumn, UnclearColumn, Unreadable
from annotation.formats.fhir import FhirReader
from annotation.formats.fhir_resources import is_fhir
from annotation.formats.hl7v2 import ID_FIELD, Hl7Reader
from annotation.formats.layouts import Choices
from annotation.formats.mapped_table import MappedTable, map_table
from annotation.formats.mappings import SavedMapping
from annotation.formats.record import Record, Skipped
from annotation.formats.rows import RowReader
from annotation.formats.scratch import Scratch
from annotation.formats.sources import Source, unpack
from annotation.formats.study_facts import StudyFacts
from annotation.formats.table import Table
from annotation.formats.understanding import Understanding
from annotation.formats.versions import Item, Versions


@dataclass(frozen=True, slots=True)
class _TextReader:
    """A text file is one report, and its name is the source id."""

    file: TextFile

    def __iter__(self) -> Iterator[Record]:
        source = self.file.source
        with self.file.open() as stream:
            text = stream.read(limits.REPORT_CHARACTERS + 1)
        text = text if len(text) > limits.REPORT_CHARACTERS else text.strip()
        yield Record(source.stem, text, file=source.container or source.name, row=source.position)


class ReportFiles:
    """Iterating gives a Record or a Skipped for every row, in flat memory.

    The files are read through once before the first record is given, so a FormatError comes before anything
    has been stored. Use it as a context manager.
    """

    def __init__(
        self, files: Iterable[Path | Source], choices: Choices | None = None, study: StudyFacts | None = None
    ) -> None:
        self.choices, self.study = choices or Choices(), study or StudyFacts()
        saved = (mapping.choices.expected_keys() for mapping in self.study.mappings)
        self._expected_keys = self.choices.expected_keys().union(*saved)
        self.understood = Understanding()
        self.formats, self.notes = self.understood.formats, self.understood.notes
        self._stack = ExitStack()
        self._readers: list[Iterable[Item]] = []
        self._table_groups: list[tuple[Source, list[Table]]] = []
        self._fhir: list[JsonFile] = []
        self._versions: Versions | None = None
        self._scratch = Scratch()
        self._stack.callback(self._scratch.close)
        try:
            for given in files:
                for source in unpack(given, self._stack):
                    self._add(source)
        except BaseException:
            self._stack.close()
            raise
        if self._fhir:
            self._readers.append(FhirReader(self._fhir, self._scratch, self.understood))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._stack.close()

    @property
    def tables(self) -> list[Table]:
        return [table for _, tables in self._table_groups for table in tables]

    def _skip_member(self, source: Source, error: FormatError) -> None:
        if not source.container:
            raise error
        self._readers.append([Skipped(source.container, source.position, error.cause)])

    def _add(self, source: Source) -> None:
        try:
            found = detect(source, self._expected_keys, self.understood, self.choices.encoding)
        except Unreadable as error:
            self._skip_member(source, error)
            return
        if isinstance(found, PlainText):
            self.understood.recognise("Text files")
            self._readers.append(_TextReader(found.file))
        elif isinstance(found, Hl7File):
            if self.choices.id and not ID_FIELD.fullmatch(self.choices.id) and not self.choices.complete:
                raise FormatError(source.name, "in HL7 the id is a field of OBR, ORC or TXA, such as OBR-18")
            self.understood.recognise("HL7 v2")
            self._readers.append(Hl7Reader(found, self.choices.id, Chains(self._scratch), self.understood))
        elif isinstance(found, JsonFile) and is_fhir(found):
            self.understood.recognise("FHIR R4")
            self._fhir.append(found)
        else:
            self._table_groups.append((source, tables_in(found)))

    @cached_property
    def mapped_tables(self) -> list[MappedTable]:
        """The tables that hold reports."""
        mapped = []
        for source, tables in self._table_groups:
            errors = []
            for table in tables:
                try:
                    mapped.append(map_table(table, self.choices, self.study))
                except MissingColumn as error:
                    errors.append(error)
            if len(errors) < len(tables):
                self.notes += [f"{error.file} was left out: {error.cause}." for error in errors]
            elif len(self._table_groups) == 1 and all(isinstance(r, list) for r in self._readers):
                raise errors[0]
            else:
                self._skip_member(source, errors[0])
        return mapped

    @property
    def questions(self) -> list[UnclearColumn]:
        """What must be answered before the reports are stored. Files that share a column ask once."""
        return list({q.column: q for mapped in self.mapped_tables for q in mapped.questions}.values())

    def mappings(self) -> list[SavedMapping]:
        """The column mappings to remember, one for each set of columns."""
        return list({tuple(each.table.columns): each.to_save() for each in self.mapped_tables}.values())

    def _items(self) -> Iterator[Item]:
        for reader in self._readers:
            for item in reader:
                yield clean(item) if isinstance(item, Record) else item

    def check(self, progress: Callable[[int], None] = lambda rows: None) -> int:
        """Read everything once, and return the number of rows."""
        if self._versions is None:
            split_lines = []
            for mapped in self.mapped_tables:
                mapped.describe(self.understood)
                reader = RowReader(mapped.table, mapped.layout, self.understood)
                if reader.layout.line:
                    split_lines.append(reader)
                else:
                    self._readers.append(reader)
            if split_lines:
                self._readers.append(joined := SplitLines(split_lines, self._scratch))
            for feed in self._readers:
                if isinstance(feed, Hl7Reader):
                    feed.note_links()
            versions = Versions(self._items, self._scratch)
            versions.survey(progress)
            self.understood.stop_counting()
            if split_lines:
                self.notes.append(
                    f"{joined.rows_joined:,} lines were joined into reports, and each report counts once."
                )
            self._versions = versions
        return self._versions.count

    def __iter__(self) -> Iterator[Item]:
        self.check()
        assert self._versions is not None
        return iter(self._versions)
