"""Rerunning the two published studies on a study's own labels, one job to a cell.

The methods are in `modeling.ml.experiments`. No other topic calls this one.
"""
