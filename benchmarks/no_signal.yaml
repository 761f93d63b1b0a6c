# What two published procedures give when the sensors have no link at all with depression.
name: no_signal
cohorts:
  carat:
    format: synthetic
    simulate:
      layout: carat
      people: 629
      days: 98
      dropout: 0.465
      prevalence: 0.17
      effect: 0
      streams: [screen, apps, network]
      lacking_share: 0.4
      surveys: [phq8]
  ring:
    format: synthetic
    simulate:
      people: 54
      days: 30
      enrolment_days: 1
      dropout: 0
      prevalence: 0.26
      effect: 0
      streams: [screen, location, sleep, activity]
      surveys: [dass21]
      baseline_survey: true
analyses:
  stacked:
    preset: asare2021
    cohort: carat
    statistics: []
    models: xgboost
    grids: &one_model {xgboost: {n_estimators: 200, learning_rate: 0.1, max_depth: 7}}
    feature_sets: {sensors: {}}
    importance: []
  days:
    preset: asare2022
    cohort: ring
    statistics: group_difference
    resamples: {bootstrap: 1000}
    preprocessing: {impute: mean, select: null}
    models: xgboost
    grids: *one_model
    feature_sets: {sensors: {}}
    shap: []
