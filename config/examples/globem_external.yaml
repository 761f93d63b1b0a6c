# From one year of GLOBEM (Xu et al., NeurIPS 2022) to another. Copy each year's folder so that
# data/globem/first/FeatureData and data/globem/second/FeatureData exist.
name: globem_external
seed: 1
cohorts:
  first: {format: globem, path: data/globem/first}
  second: {format: globem, path: data/globem/second}
analyses:
  weekly:
    cohort: first
    external: second
    outcome: {survey: dep_weekly, cutoff: 1}
    window: {days: 14, min_days: 7}
    features: [screen, sleep, steps, location]
    models: [logistic, random_forest]
    folds: {outer: 5, inner: 3}
