"""Mention detection."""
