"""All that only researchers need. The product imports nothing from here."""
