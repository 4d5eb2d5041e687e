"""Reads clsweep's result files and turns them into tables, pages and comparisons."""
