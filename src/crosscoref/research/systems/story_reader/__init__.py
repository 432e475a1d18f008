"""The scorer of `best`: `similarity`, with an encoder that is fine-tuned on whole stories."""
