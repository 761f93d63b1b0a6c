"""Typed settings with every default, and the presets."""
