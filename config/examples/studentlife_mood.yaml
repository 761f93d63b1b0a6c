# Forecasts of StudentLife's mood pictures (PAM, 1 to 16, higher is more positive), which students
# answered about three times a day. Unpack the release so that data/studentlife/sensing exists.
name: studentlife_mood
seed: 1
data:
  format: studentlife
  path: data/studentlife
  timezone: America/New_York
analyses:
  pam:
    preset: jacobson2020
    outcome: {survey: pam}
    features: [location_latitude, location_longitude, location_accuracy_m, location_reported_speed_kmh, location_gps_share, location_distance_km, conversation]
    cleaning: {min_person_iqr: 2}
    protocols: forecast
    statistics: []
    # A week holds about as many answers as the paper's day. Everyone shared one term.
    rolling: {train_steps: 168, align: calendar, trees: 40, most_others: 300}
