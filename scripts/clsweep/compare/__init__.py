"""Finds what really changed between two sets of runs."""
