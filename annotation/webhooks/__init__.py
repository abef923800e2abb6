"""Webhooks, after the Standard Webhooks convention.

Other topics only call `core.announcements`. A worker calls `sending`.
"""
