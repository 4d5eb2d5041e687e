"""Prices and datasheet peaks from a CSV file, set against measured peaks."""
