"""The report as HTML, and its tables for Word and LaTeX."""
