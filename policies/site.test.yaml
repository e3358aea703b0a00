version: 1
config: site.conf
htcondor: [8.6, 9.0, 23.0, 25]
macros: {CGROUP_MEMORY_LIMIT_POLICY: none}
expect: {premature: never, hazard: never, loop: never}

tests:
  - name: leaves a healthy job alone
    workload: ["busy:memory=128", short, "long-wait:wait=15d"]
    expect: {held: never, completed: true}

  - name: holds a job that outgrows its memory, and removes it two weeks later
    workload: busy:memory=200
    expect:
      held: {code: 26, subcode: 102, reason: Used 200 MiB}
      released: never
      removed: {held-for: 14d..14d1m}

  - name: a job whose last report is over its request
    trace: [{time: 2m, ResidentSetSize: 500000}, {time: 3m}]
    cases:
      - {name: finishes if the exit status comes with it, htcondor: 8.6, expect: {held: never, completed: true}}
      - {name: is held if the report comes first, htcondor: [9.0, 23.0, 25], expect: {held-at-exit: true}}

  - name: after an eviction
    job: {RequestMemory: 2048}
    start-delay: 4d
    cases:
      - name: neither the rounded peak nor the wait counts
        trace:
          - {time: 0, ResidentSetSize: 2050000}
          - {time: 10m, event: evict}
          - {attempt: 2, time: 10m}
        expect: {held: never, completed: true}
      - name: a new peak does
        trace:
          - {time: 0, ResidentSetSize: 2050000}
          - {time: 10m, event: evict}
          - {attempt: 2, time: 0, ResidentSetSize: 3200000}
          - {time: 10m}
        expect: {held: {subcode: 102}}

  - name: limits the run time
    workload: busy:duration=4d
    cases:
      - {name: of a job, expect: {held: {run-time: 3d..3d1m, subcode: 103}}}
      - {name: but not of DAGMan, job: {JobUniverse: 7}, expect: {held: never}}

  - name: ends an endless retry
    workload: crashes:duration=1m
    job: {OnExitRemove: false}
    expect:
      requeued: {times: 10}
      held: {subcode: 2, reason: more than 10 times}

  - name: retries a transfer twice
    trace:
      - {attempt: 1, time: 1, event: hold, HoldReasonCode: 13, HoldReasonSubCode: 110}
      - {attempt: 2, time: 5m, event: hold, HoldReasonCode: 12, HoldReasonSubCode: 110}
      - {attempt: 3, time: 5m, event: hold, HoldReasonCode: 12, HoldReasonSubCode: 110}
    expect:
      released: {times: 2, held-for: 10m..11m}

  - name: does not retry a missing file
    trace: [{time: 1, event: hold, HoldReasonCode: 13, HoldReasonSubCode: 2}]
    expect: {released: never}

  - name: keeps a job that its owner holds
    trace: [{time: 10m, event: hold}]
    expect: {released: never, removed: never}

  - name: a job that is not held is never removed
    htcondor: [8.6, 25]
    for-all:
      where: JobStatus != 5
      never: removed

  - name: no rule is ever an error
    htcondor: [8.6, 25]
    for-all:
      never: error
