"""The formats that only the table for analysis has, since they carry what its columns mean."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from annotation.writers.analysis import AnalysisTable
from annotation.writers.formats import FORMATS, Format
from annotation.writers.r_script import write_r
from annotation.writers.redcap import write_redcap
from annotation.writers.stata_and_spss import write_spss, write_stata


class AnalysisFormat(NamedTuple):
    title: str
    content_type: str
    write: Callable[[AnalysisTable], Iterator[bytes]]
    by_pyreadstat: bool = False
    binary: bool = True


# By file suffix.
ANALYSIS_FORMATS = {
    "dta": AnalysisFormat("Stata", "application/x-stata-dta", write_stata, by_pyreadstat=True),
    "sav": AnalysisFormat("SPSS", "application/x-spss-sav", write_spss, by_pyreadstat=True),
    "r.zip": AnalysisFormat("R", "application/zip", write_r),
    "redcap.zip": AnalysisFormat("REDCap", "application/zip", write_redcap),
}
CORPUS_FORMATS: dict[str, Format | AnalysisFormat] = {**FORMATS, **ANALYSIS_FORMATS}
