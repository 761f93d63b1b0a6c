# StudentLife (Wang et al., UbiComp 2014). Unpack the release so that data/studentlife/sensing exists.
name: studentlife
seed: 1
data:
  format: studentlife
  path: data/studentlife
  timezone: America/New_York
analyses:
  # The PHQ-9 at the end of term, from the term's days.
  score:
    outcome: {survey: phq9, waves: post}
    window: {days: 70, min_days: 14}
    models: [linear, random_forest, xgboost]
  depressed:
    outcome: {survey: phq9, waves: post, cutoff: 10}
    window: {days: 70, min_days: 14}
    models: [logistic, random_forest, svm, knn, xgboost]
