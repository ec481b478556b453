name: Rising Run
limits:
  time_limit: 1
