"""Documents, mentions and clusters, and the files in which users keep them."""
