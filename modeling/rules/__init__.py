"""A study's keyword rules, as its lead edits them.

Other topics call `queries`, which also finds the rules that `modeling.phrases` makes.
"""
