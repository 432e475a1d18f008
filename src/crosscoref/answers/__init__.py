"""Answers questions about resolved documents, and writes the tables, brief and report."""
