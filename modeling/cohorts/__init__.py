"""Classifying every report with a model, then filtering, listing and exporting the result.

Other topics call `run_queries` for a classification, and `blocks` or `queries` for its rows.
"""
