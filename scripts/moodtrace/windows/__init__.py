"""Daily features joined to outcomes."""
