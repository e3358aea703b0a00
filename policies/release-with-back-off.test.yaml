version: 1
htcondor: [8.6, 9.0, 23.0, 25]
cases:
  - {name: job, submit: release-with-back-off.sub}
  - {name: system, config: release-with-back-off.conf}
expect: {premature: never, hazard: never, loop: never}

tests:
  - name: waits twice as long each time, and gives up after three retries
    trace:
      - {attempt: 1, time: 1, event: hold, HoldReasonCode: 6}
      - {attempt: 2, time: 1, event: hold, HoldReasonCode: 35}
      - {attempt: 3, time: 1, event: hold, HoldReasonCode: 6}
      - {attempt: 4, time: 1, event: hold, HoldReasonCode: 6}
    expect:
      released:
        - held-for: 5m..6m
        - held-for: 10m..11m
        - held-for: 20m..21m
      stranded: true

  - name: the job completes once the fault has passed
    trace:
      - {attempt: 1, time: 1, event: hold, HoldReasonCode: 35}
      - {attempt: 2, time: 10m}
    expect: {released: {times: 1}, completed: true}

  - name: leaves the owner's hold alone
    trace: [{time: 1m, event: hold}]
    expect: {released: never}

  - name: no job is released within five minutes, or after its fourth start
    htcondor: [8.6, 25]
    for-all:
      where: time() - EnteredCurrentStatus <= 300 || JobRunCount > 3
      never: released
