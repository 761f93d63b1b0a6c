"""From cells to typed rows, with the count of those that are dropped."""
