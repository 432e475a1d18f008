"""A linear baseline over word vectors."""
