"""The one path from text to clusters."""
