"""The REST interface to rankings, plans and decisions."""
