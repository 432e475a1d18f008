"""Links chains into clusters: in a story, then by name across stories, then by known names."""
