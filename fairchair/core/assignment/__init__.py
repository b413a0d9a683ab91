"""Assign referees to papers. OR-Tools is loaded only when a problem is solved."""

from fairchair.core.assignment.bids import BID_VALUES, CONFLICT, Bid, assign, problem_of
from fairchair.core.assignment.problem import OBJECTIVES, Pair, Problem
from fairchair.core.assignment.reciprocity import solve_without_cycles
from fairchair.core.assignment.result import Assigned, Assignment, Unfilled
from fairchair.core.assignment.solver import solve

__all__ = [
    "BID_VALUES",
    "CONFLICT",
    "OBJECTIVES",
    "Assigned",
    "Assignment",
    "Bid",
    "Pair",
    "Problem",
    "Unfilled",
    "assign",
    "problem_of",
    "solve",
    "solve_without_cycles",
]
