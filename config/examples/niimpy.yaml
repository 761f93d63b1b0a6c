# AWARE tables as niimpy writes them, such as its samples multiuser_AwareScreen.csv and
# AwareScreen_1month.csv.gz.
name: niimpy
data:
  format: aware
  path: data/niimpy
  timezone: Europe/Helsinki
  participant: unnamed   # whose the files with no `user` column are
