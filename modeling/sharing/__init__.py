"""Moving a model between installations as a bundle, after a review of its vocabulary.

No other topic calls this one.
"""
