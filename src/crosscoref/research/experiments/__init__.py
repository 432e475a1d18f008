"""Working with the DVC pipeline and its outputs."""
