"""Algorithms that cluster anything, given scores or vectors."""
