version: 1
htcondor: [8.6, 9.0, 23.0, 25]
cases:
  - {name: job, submit: memory-over-request.sub}
  - {name: system, config: memory-over-request.conf}
macros: {CGROUP_MEMORY_LIMIT_POLICY: none}
job: {RequestMemory: 2048}
expect: {premature: never, hazard: never, loop: never}

tests:
  - name: holds a job at the first report over its request
    start-delay: 5m
    trace:
      - {time: 0, ResidentSetSize: 2000000}
      - {time: 12m, ResidentSetSize: 2150400}
      - {time: 1h}
    expect:
      held: {run-time: 12m..17m, subcode: 102, reason: "Used 2100 MiB of memory, but asked for 2048"}

  - name: leaves a job at its request alone
    workload: busy:memory=2048,duration=20m
    expect: {held: never, completed: true}

  - name: a job whose last report is over its request
    trace:
      - {time: 0, ResidentSetSize: 2000000}
      - {time: 12m, ResidentSetSize: 3000000}
      - {time: 13m}
    cases:
      - {name: finishes if the exit status comes with it, htcondor: 8.6, expect: {held: never, completed: true}}
      - {name: is held if the report comes first, htcondor: [9.0, 23.0, 25], expect: {held-at-exit: true}}

  - name: after an eviction
    start-delay: 5m
    cases:
      - name: the rounded peak does not count
        trace:
          - {time: 0, ResidentSetSize: 2050000}
          - {time: 10m, event: evict}
          - {attempt: 2, time: 0, ResidentSetSize: 2050000}
          - {time: 10m}
        expect:
          held: never
          at: {12m: {MemoryUsage: 2002}, 25m: {MemoryUsage: 2198}}
      - name: a new peak does
        trace:
          - {time: 0, ResidentSetSize: 2050000}
          - {time: 10m, event: evict}
          - {attempt: 2, time: 0, ResidentSetSize: 3200000}
          - {time: 10m}
        expect: {held: {subcode: 102}, started: {times: 2}}

  - name: no job is held while it keeps within its request
    htcondor: [8.6, 25]
    for-all:
      where: (MemoryUsage > RequestMemory) =!= true
      never: held
