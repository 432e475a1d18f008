"""Which documents tell one story."""
