"""Coreference systems, each with its model and trainer."""
