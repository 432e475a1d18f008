"""Tokens, parses and the heads of mentions."""
