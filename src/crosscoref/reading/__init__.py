"""Reads one document: its furniture, mentions, types, roles, dates and chains."""
