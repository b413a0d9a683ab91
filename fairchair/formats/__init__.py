"""Chairs' score exports in, results out. Nothing here needs Django."""
