"""Labelled corpora: their downloads, readers and counts."""
