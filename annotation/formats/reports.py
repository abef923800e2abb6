"""The way in for reports: any mix of files, folders and zips becomes one stream of records."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from annotation.formats import limits
from annotation.formats.chains import Chains
from annotation.formats.clarity import SplitLines
from annotation.formats.cleaning import clean
from annotation.formats.decoding import TextFile
from annotation.formats.detect import Hl7File, JsonFile, PlainText, detect, tables_in
from annotation.formats.errors import FormatError, MissingColumn, Unreadable
from annotation.formats.fhir import FhirReader
from annotation.formats.fhir_resources import is_fhir
from annotation.formats.hl7v2 import ID_FIELD, Hl7Reader
from annotation.formats.layouts import Choices, layout_of, suggest_layout
from annotation.formats.record import Record, Skipped
from annotation.formats.rows import RowReader
from annotation.formats.scratch import Scratch
from annotation.formats.sources import Source, unpack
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

    def __init__(self, files: Iterable[Path | Source], choices: Choices | None = None) -> None:
        self.choices = choices or Choices()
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
            found = detect(source, self.choices.expected_keys(), self.understood, self.choices.encoding)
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

    def _table_readers(self) -> Iterator[RowReader]:
        for source, tables in self._table_groups:
            errors = []
            for table in tables:
                try:
                    yield RowReader(table, layout_of(table, self.choices))
                except MissingColumn as error:
                    errors.append(error)
            if len(errors) < len(tables):
                self.notes += [f"{error.file} was left out: {error.cause}." for error in errors]
            elif len(self._table_groups) == 1 and all(isinstance(r, list) for r in self._readers):
                raise errors[0]
            else:
                self._skip_member(source, errors[0])

    def _describe(self, reader: RowReader) -> None:
        table, layout = reader.table, reader.layout
        self.understood.recognise(layout.name or "Table")
        if not layout.columns.id:
            self.notes.append(
                f"{table.name} has no id column, so ids were made from the text. Labels cannot be joined to "
                "them, and a corrected text will count as a new report."
            )
        if self.choices.complete:
            return
        offered = suggest_layout(table, self.choices, offer=True).columns
        for option, keys in (("split", [offered.split]), ("date", [offered.date]), ("icd", offered.icd)):
            for key in set(keys) - layout.keys() - {""}:
                name = table.columns[key]
                self.notes.append(
                    f'{table.name}: the column "{name}" was not used. To use it, add --{option} "{name}".'
                )

    def _items(self) -> Iterator[Item]:
        for reader in self._readers:
            for item in reader:
                yield clean(item) if isinstance(item, Record) else item

    def check(self, progress: Callable[[int], None] = lambda rows: None) -> int:
        """Read everything once, and return the number of rows."""
        if self._versions is None:
            split_lines = []
            for reader in list(self._table_readers()):
                self._describe(reader)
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
