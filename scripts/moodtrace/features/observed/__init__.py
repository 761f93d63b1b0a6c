"""When each device was watching, and what that leaves of each feature."""
