# The demo. Every cohort is synthetic, and the settings are small so that it ends in minutes.
name: demo
seed: 1
cohorts:
  carat:
    format: synthetic
    simulate:
      layout: carat
      people: 60
      days: 42
      streams: [screen, apps, network]
      lacking_share: 0.3
      surveys: [phq8]
  ring:
    format: synthetic
    simulate:
      people: 24
      days: 18
      dropout: 0
      prevalence: 0.4
      streams: [screen, location, calls, messages, conversation, mood, sleep, activity]
      surveys: [dass21]
      survey_every_days: 9
      baseline_survey: true
      enrolment_days: 1
      shift_share: 0.1
      persistence: 0.3
      spoil:    # as in real studies, the devices of the depressed fail more often
        dead_app: 0.05
        nights_off: 0.15
        not_worn: 0.1
        split_records: 0.1
        repeats: 0.05
        outliers: 0.05
        with_depression: 0.5
  brighten:
    format: synthetic
    simulate: {layout: brighten_v1, people: 150, days: 42, dropout: 0, prevalence: 0.5}
  hourly:
    format: synthetic
    timezone: America/New_York
    simulate:
      people: 12
      days: 4
      effect: 0.8
      dropout: 0
      enrolment_days: 1
      ios_share: 0
      streams: [location, calls, light, weather, beats]
      location_seconds: 1200
      surveys: [sad_lonely, dass14]
      baseline_survey: true
features:
  location: {kinds: [campus, gym, bar, shop]}
analyses:
  asare2021:
    preset: asare2021
    cohort: carat
    folds: {outer: 4, inner: 2}
    resamples: {imputations: 5, shuffles: 3}
    grids: &small_grids
      random_forest: {n_estimators: [10, 30], max_depth: [3, null]}
      xgboost: {n_estimators: [10, 30], learning_rate: 0.1, max_depth: 3}
      svm: {C: [1, 10], gamma: scale}
      logistic: {C: [0.1, 1]}
  asare2022:
    preset: asare2022
    cohort: ring
    folds: {outer: 4, inner: 2}
    resamples: {bootstrap: 10000, shap_rows: 60}
    grids: *small_grids
  holstein:
    preset: holstein
    cohort: brighten
    folds: {outer: 3, inner: 2}
    resamples: {shap_rows: 60}
    grids:
      svm: {C: [1, 10], gamma: scale}
      random_forest: {n_estimators: 20, max_depth: 5}
      gradient_boosting: {n_estimators: [10, 30], learning_rate: 0.1, max_depth: 2}
      mixed_forest: {n_estimators: 15, n_rounds: 2, max_depth: 5}
    feature_sets:
      all: {demographics: true}
      passive: {without: ema, demographics: true, models: [ard, mixed_forest]}
      ema: {only: ema, demographics: true, models: ard}
    permutation_test: {models: linear, most: 19}
    bayesian: {features: [ema_phq2_sum, mobility_radius], warmup: 300}
  jacobson2020:
    preset: jacobson2020
    cohort: hourly
    rolling: {trees: 20, jobs: 1}
