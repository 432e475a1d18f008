"""What one document says, and which parts of it are not news."""
