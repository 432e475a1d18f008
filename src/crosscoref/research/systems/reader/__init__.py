"""The similarity scorer, with an encoder that is fine-tuned on whole stories."""
