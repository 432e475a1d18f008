"""Document types, and the readers, writers and downloads that supply them."""
