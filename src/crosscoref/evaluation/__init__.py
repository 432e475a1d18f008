"""Metrics, protocols, significance and error analysis."""
