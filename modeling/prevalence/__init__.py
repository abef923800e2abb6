"""Estimating how common each label is, from a random sample and the model's predictions.

Other topics call `estimates.prevalence` and `samples`.
"""
