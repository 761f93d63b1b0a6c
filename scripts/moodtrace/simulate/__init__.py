"""Synthetic studies with known truth, written as raw files."""
