"""From a file's bytes to its cells, and from cells to numbers and dates."""
