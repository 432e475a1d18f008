"""Our scorer for whole articles. It compares chains, not mentions."""
