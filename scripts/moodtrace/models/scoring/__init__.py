"""Scores of held-out predictions, their intervals and their tests."""
