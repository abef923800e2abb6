"""Letting the corpus out: exports, frozen releases, and the crosswalk to the hospital's ids.

`selection` picks the reports, `lines` builds each one's record, and `annotation.writers` turns those into
files. Other topics call `services` and `releases`.
"""
