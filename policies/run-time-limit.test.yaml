version: 1
htcondor: [8.6, 9.0, 23.0, 25]
cases:
  - {name: job, submit: run-time-limit.sub}
  - {name: system, config: run-time-limit.conf}
expect: {premature: never, hazard: never, loop: never}

tests:
  - name: holds a job after a day
    workload: busy:duration=2d
    start-delay: 5m
    expect:
      held: {run-time: 24h..24h1m, subcode: 103, reason: more than 86400 seconds}

  - name: each attempt has a day of its own, and waiting does not count
    start-delay: 12h
    trace:
      - {time: 23h, event: evict}
      - {attempt: 2, time: 23h}
    expect: {held: never, completed: true}

  - name: no job is held within its day
    htcondor: [8.6, 25]
    for-all:
      where: time() - JobCurrentStartDate <= 86400
      never: held

  - name: every job is held after it
    htcondor: [8.6, 25]
    for-all:
      where: JobStatus == 2 && JobUniverse == 5 && time() - JobCurrentStartDate > 86400
      always: held
