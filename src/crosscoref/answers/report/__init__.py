"""Writes the report, a web page that needs no other file."""
