"""Choosing the reports to read: random, stratified and enriched draws, and calibration and gold batches.

Other topics call `services.draw_batch`, and `queries` for the pool and a batch's progress.
"""
