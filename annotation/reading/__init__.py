"""Blind reading: the queue of seats, claiming and submitting, final labels, and who may see what.

Other topics call `queueing` to put reports before readers, `finals.settle` after changing what a final label
rests on, `disclosure` to show a person text or answers, and `suggestions` to store a model's.
"""
