"""Backups: one file that holds an installation, and that either database can be made from."""
