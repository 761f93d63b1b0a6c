"""Questionnaire scales and their scoring."""
