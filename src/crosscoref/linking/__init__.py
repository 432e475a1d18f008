"""From chains to clusters: in a story, then by name across stories, then by known names."""
