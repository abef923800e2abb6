"""Readers for the files that reports and labels arrive in. Nothing here imports Django."""
