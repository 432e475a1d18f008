"""Trains and runs any torch module over pairs of mentions."""
