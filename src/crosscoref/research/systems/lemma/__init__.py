"""The baseline that joins equal lemmas."""
