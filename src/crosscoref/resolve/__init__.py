"""From raw text to clusters with an exported model."""
