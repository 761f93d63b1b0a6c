"""`moodtrace init`: reading a folder as a person would, and writing a config for it."""
