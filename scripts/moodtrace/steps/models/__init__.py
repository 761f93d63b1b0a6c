"""Nested cross-validation, its permutation tests and its explanations."""
