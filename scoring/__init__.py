"""Ranking runs, and all that is built on them: charts, the decision desk and exports."""
