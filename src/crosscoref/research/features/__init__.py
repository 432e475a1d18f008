"""The features that the pipeline caches."""
