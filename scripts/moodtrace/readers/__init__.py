"""Raw files to canonical streams."""
