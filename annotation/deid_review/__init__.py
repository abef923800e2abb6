"""A study's de-identification: its settings, leaks and their correction, audits, sections and purging.

The detectors are in `deid`. Other topics call `queries`, and `text_versions` to serve a new text.
"""
