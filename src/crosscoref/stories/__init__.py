"""Finds copies, and sorts documents into stories."""
