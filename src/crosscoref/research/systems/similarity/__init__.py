"""Our own scorer: a small network over similarities between two mentions."""
