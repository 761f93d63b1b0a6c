"""What a study comes to: its streams and samples, and what is wrong with them."""
