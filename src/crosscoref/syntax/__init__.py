"""Tokens, mention heads and semantic roles."""
