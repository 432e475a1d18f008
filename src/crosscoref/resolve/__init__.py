"""Runs the steps from raw text to clusters, with an exported model."""
