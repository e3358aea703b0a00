version: 1
submit: holds-overcounted.sub
workload: busy:wait=5m

tests:
  - name: the first hold uses up all three
    htcondor: [23.0, 25]
    expect:
      held: {times: 1}
      released: never
      at: {end: {NumHolds: 3}}

  - name: old releases cannot evaluate the release at all
    htcondor: [8.6, 9.0]
    expect: {released: never, blind: true}

  - name: a hold that the machine makes counts once, so the policy seems to work
    trace:
      - {time: 1m, event: hold, HoldReasonCode: 12}
      - {attempt: 2, time: 1m}
    expect: {released: true, completed: true}

  - name: an old release lets no job go, however it came to be held
    htcondor: 9.0
    for-all:
      never: released
