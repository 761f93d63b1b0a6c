# A synthetic study of the size of Jacobson and Chung's: 31 people rate their mood hourly for a week.
name: jacobson2020
seed: 1
data:
  format: synthetic
  simulate:
    people: 31
    days: 7
    dropout: 0
    prevalence: 0.9
    ios_share: 0
    streams: [location, calls, light, weather, pulse]
    location_seconds: 1200
    surveys: [sad_lonely, dass14]
    baseline_survey: true
features:
  location: {kinds: [campus, gym, bar, shop]}
analyses:
  jacobson2020:
    preset: jacobson2020
