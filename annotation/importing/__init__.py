"""Importing reports, labels and outside predictions from files, and undoing an import.

`annotation.formats` reads the files. Commands call `reports`, `labels` and `predictions`; pages go through
`uploads`.
"""
