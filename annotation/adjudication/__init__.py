"""Settling disagreements: the queue of disputes, rulings, and reopening a final label.

Other topics call `services` to send labels to the adjudicators.
"""
