"""From the chains of many documents to the clusters of a story."""
