"""The audit trail: recording events in a hash chain, and searching, verifying and exporting them.

Other topics call `audit.record`, and give a new event its wording in `sentences.toml`.
"""

from annotation.audit.recording import HEAD_COLUMNS, Head, head_of, record, writes_after

__all__ = ["HEAD_COLUMNS", "Head", "head_of", "record", "writes_after"]
