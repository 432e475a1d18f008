"""Word, context and document vectors, and their reduction."""
