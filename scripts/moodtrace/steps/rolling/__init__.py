"""Forecasts that are refitted at each step."""
