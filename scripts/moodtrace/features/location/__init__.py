"""Mobility, from location fixes."""
