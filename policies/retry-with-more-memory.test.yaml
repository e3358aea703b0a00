version: 1
submit: retry-with-more-memory.sub
htcondor: [8.6, 9.0, 23.0, 25]
macros: {CGROUP_MEMORY_LIMIT_POLICY: hard}
expect: {premature: never, hazard: never, loop: never}

tests:
  - name: doubles the request until the job fits
    workload: busy:memory=7G,duration=20m
    expect:
      released: {times: 2}
      completed: true
      at: {10m: {status: running, RequestMemory: 8192}}

  - name: gives up at 16 GiB
    workload: busy:memory=20G,duration=20m
    expect:
      released: {times: 3}
      stranded: true
      at: {end: {RequestMemory: 16384}}

  - name: answers the pool's memory policy too
    config: memory-over-request.conf
    macros: {CGROUP_MEMORY_LIMIT_POLICY: none}
    workload: busy:memory=3G,duration=20m
    expect:
      held: {times: 1, code: 26}
      completed: true

  - name: leaves other holds alone
    expect: {released: never}
    cases:
      - name: the owner's
        trace: [{time: 1m, event: hold}]
      - name: a full disk
        trace: [{time: 1m, event: hold, HoldReasonCode: 34, HoldReasonSubCode: 104}]

  - name: no job is released after its fourth start
    htcondor: [8.6, 25]
    for-all:
      where: JobRunCount > 3
      never: released
