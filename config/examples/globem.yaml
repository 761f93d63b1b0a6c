# One year of GLOBEM (Xu et al., NeurIPS 2022). Copy the year's folder so that
# data/globem/FeatureData exists.
name: globem
seed: 1
data:
  format: globem
  path: data/globem
analyses:
  weekly:
    outcome: {survey: dep_weekly, cutoff: 1}
    window: {days: 14, min_days: 7}
    features: [screen, sleep, steps, location]
    models: [logistic, random_forest]
    folds: {outer: 5, inner: 3}
