"""Word lists. They are data: each model folder holds those that it was trained with."""
