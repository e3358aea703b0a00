version: 1
submit: stale-start-date.sub
htcondor: [8.6, 9.0, 23.0, 25]

tests:
  - name: a job that ran for ten minutes is held for running a day
    start-delay: [2, 2d]
    trace:
      - {time: 10m, event: evict}
      - {attempt: 2, time: 10m}
    expect:
      held: {at: 24h..24h2m}
      premature: leftover-value

  - name: every idle job is held a day after its last start
    htcondor: 25
    for-all:
      where: JobStatus == 1 && time() - JobCurrentStartDate > 86400
      always: held
