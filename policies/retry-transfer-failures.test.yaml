version: 1
htcondor: [8.6, 9.0, 23.0, 25]
cases:
  - {name: job, submit: retry-transfer-failures.sub}
  - {name: system, config: retry-transfer-failures.conf}
expect: {premature: never, hazard: never, loop: never}

tests:
  - name: retries twice, ten minutes apart
    trace:
      - {attempt: 1, time: 1, event: hold, HoldReasonCode: 13, HoldReasonSubCode: 110}
      - {attempt: 2, time: 5m, event: hold, HoldReasonCode: 12, HoldReasonSubCode: 110}
      - {attempt: 3, time: 5m, event: hold, HoldReasonCode: 12, HoldReasonSubCode: 110}
    expect:
      released: {times: 2, held-for: 10m..11m}
      stranded: true

  - name: leaves other holds alone
    expect: {released: never}
    cases:
      - name: a missing file
        trace: [{time: 1, event: hold, HoldReasonCode: 13, HoldReasonSubCode: 2}]
      - name: a program that cannot start
        trace: [{time: 1, event: hold, HoldReasonCode: 6}]
      - name: the owner's
        trace: [{time: 1m, event: hold}]

  - name: no other hold is released, and none after the third start
    htcondor: [8.6, 25]
    for-all:
      where: '!member(HoldReasonCode, {12, 13}) || JobRunCount > 2'
      never: released
