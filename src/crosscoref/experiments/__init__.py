"""Runs variants through DVC's command line, and keeps their results."""
