"""What people ask of resolved documents, and the files that they take away. Plain Python."""
