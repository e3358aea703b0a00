version: 1
htcondor: [8.6, 9.0, 23.0, 25]
cases:
  - {name: job, submit: disk-over-request.sub}
  - {name: system, config: disk-over-request.conf}
job: {RequestDisk: 4194304}
expect: {premature: never, hazard: never, loop: never}

tests:
  - name: holds a job at the first report over its request
    start-delay: 5m
    trace:
      - {time: 0, DiskUsage: 4000000}
      - {time: 12m, DiskUsage: 4300800}
      - {time: 1h}
    expect:
      held: {run-time: 12m..17m, subcode: 104, reason: "Used 4200 MiB of disk, but asked for 4096"}
    cases:
      - name: the pool rounds
      - {name: it does not, macros: {SCHEDD_ROUND_ATTR_DiskUsage: 0}}

  - name: leaves a job at its request alone
    workload: busy:disk=4G,duration=20m
    expect: {held: never, completed: true}

  - name: lets a job finish whose last report is over its request
    trace:
      - {time: 0, DiskUsage: 4000000}
      - {time: 12m, DiskUsage: 5000000}
      - {time: 13m}
    expect: {held: never, completed: true}

  - name: after an eviction
    start-delay: 5m
    cases:
      - name: the rounded peak does not count
        trace:
          - {time: 0, DiskUsage: 4100000}
          - {time: 10m, event: evict}
          - {attempt: 2, time: 0, DiskUsage: 4100000}
          - {time: 10m}
        expect:
          held: never
          at: {17m: {status: idle, DiskUsage: 4250000}}
      - name: a new peak does
        trace:
          - {time: 0, DiskUsage: 4100000}
          - {time: 10m, event: evict}
          - {attempt: 2, time: 0, DiskUsage: 6500000}
          - {time: 10m}
        expect: {held: {subcode: 104}, started: {times: 2}}

  - name: no job is held while it keeps within its request
    htcondor: [8.6, 25]
    for-all:
      where: DiskUsage <= RequestDisk
      never: held
