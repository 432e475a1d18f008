"""Scoring systems, and presenting their scores."""
