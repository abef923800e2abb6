"""Storing reports, and finding and showing them.

Every report is stored by `storing`. Other topics call that and `queries`.
"""
