"""The entry points that rules call; they do the reading and writing."""
