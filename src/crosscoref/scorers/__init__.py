"""Coreference scorers, behind the protocol in `base`."""
