"""A study's keyword rules, as its lead edits them.

Other topics call `queries.rules_of`.
"""
