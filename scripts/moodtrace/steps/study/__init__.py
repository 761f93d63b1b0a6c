"""A config as cohorts and analyses, from which each step takes its settings."""
