"""Sending the labels that are likeliest to be wrong back to the adjudicators.

Other topics call `queries`.
"""
