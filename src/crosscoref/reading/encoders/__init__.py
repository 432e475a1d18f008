"""Loads and runs pretrained encoders."""
