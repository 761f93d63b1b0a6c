"""Figures, the report and the provenance."""
