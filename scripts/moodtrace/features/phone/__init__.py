"""The phone's ambient, motion and system sensors, and what is recorded beside them."""
