"""The similarity scorer, with a cross-encoder over pairs."""
