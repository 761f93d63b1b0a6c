# The least synthetic study that runs every rule of the presets. Its results mean nothing.
name: smoke
cohorts:
  phone:
    format: synthetic
    simulate:
      people: 16
      days: 16
      dropout: 0
      prevalence: 0.5
      enrolment_days: 1
      streams: [screen, location, apps, network, mood, sleep, activity]
      surveys: [dass21, phq8]
      survey_every_days: 8
  brighten:
    format: synthetic
    simulate: {layout: brighten_v2, people: 60, days: 42, dropout: 0}
  hourly:
    format: synthetic
    simulate: {people: 6, days: 3, dropout: 0, enrolment_days: 1, streams: [light], surveys: [sad_lonely]}
analyses:
  asare2021:
    preset: asare2021
    cohort: phone
    window: {days: 8}
    protocols: published
    models: knn
    folds: {outer: 3, inner: 2}
    resamples: {imputations: 2, shuffles: 1}
  asare2022:
    preset: asare2022
    cohort: phone
    protocols: published
    statistics: [normality, group_difference]
    audit: false
    models: xgboost
    grids: {xgboost: {n_estimators: 5, learning_rate: 0.1, max_depth: 2}}
    feature_sets: {phone: {only: [screen, sleep]}}
    folds: {inner: 2}
    resamples: {bootstrap: 1000, shap_rows: 30}
  holstein:
    preset: holstein
    cohort: brighten
    protocols: participant
    factors: {counts: 1}
    statistics: missingness
    models: linear
    feature_sets: {all: {}, passive: {without: ema}}
    folds: {outer: 3, inner: 2}
    shap: []
    permutation_test: {claim: 0, most: 5, stop_after: 1}
    audit: false
    bayesian: {features: ema_phq2_sum, chains: 2, warmup: 100, draws: 100}
  jacobson2020:
    preset: jacobson2020
    cohort: hourly
    protocols: forecast
    statistics: []
    rolling: {trees: 5, jobs: 1}
    permutation_test: {claim: 0}
    audit: false
