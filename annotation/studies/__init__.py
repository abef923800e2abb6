"""A study's set-up: its settings, scheme, guideline and members, and its overview page.

Other topics call `services`, `members` and `queries`.
"""
