"""Factor analysis of a questionnaire's items. `analysis.analyse_factors` is the way in."""
