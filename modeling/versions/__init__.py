"""A study's model versions: which is active, their scores and errors, and the suggestions that they make.

Other topics call `queries` to find and load a version, `predictions` to use it, and `services` to add one.
"""
