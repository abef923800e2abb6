"""Synthetic clinical text with known labels, for the demo, tests and benchmarks. It describes nobody."""

from annotation.synthetic.emergency import emergency_notes
from annotation.synthetic.head_ct import head_ct_reports
from annotation.synthetic.readers import SimulatedReader
from annotation.synthetic.reports import SyntheticReport

__all__ = ["SimulatedReader", "SyntheticReport", "emergency_notes", "head_ct_reports"]
