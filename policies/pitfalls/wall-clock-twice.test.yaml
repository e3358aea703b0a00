version: 1
submit: wall-clock-twice.sub
htcondor: [8.6, 9.0, 23.0, 25]

tests:
  - name: a job is held after half of its day
    workload: busy:duration=13h,wait=5m
    expect:
      held: {run-time: 12h..12h1m}

  - name: no attempt lasts more than half a day
    htcondor: 25
    for-all:
      where: JobStatus == 2 && time() - JobCurrentStartDate > 43200 && RemoteWallClockTime > 43200
      always: held
