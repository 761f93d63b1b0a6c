"""Forecasts of a person's next answer by models fitted anew at each step."""
