"""From raw files to daily features and scored questionnaires."""
