"""The product's reader as a system of the pipeline, alone or in an ensemble."""
