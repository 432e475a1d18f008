"""One trainer for each model, and what they share."""
