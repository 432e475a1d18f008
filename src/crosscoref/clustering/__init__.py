"""Algorithms on scores: linkage and the joint loop."""
