"""Entity chains within one document."""
