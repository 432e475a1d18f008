"""Document groups, linkage and the joint loop."""
