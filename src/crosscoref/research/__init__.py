"""All that only researchers need. The product imports from here only to run a model folder that
the pipeline exported, or a research command."""
