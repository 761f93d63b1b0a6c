"""What became of every row and person."""
