"""From days and outcomes to an analysis's rows."""
