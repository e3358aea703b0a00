version: 1
submit: disk-units.sub
htcondor: [8.6, 9.0, 23.0, 25]

tests:
  - name: a job is held for 5 MiB
    start-delay: 5m
    trace:
      - {time: 0, DiskUsage: 100}
      - {time: 1m, DiskUsage: 5120}
      - {time: 1h}
    expect:
      held: {run-time: ..6m}

  - name: every running job is held from 4 MiB on, far below its request
    htcondor: 25
    for-all:
      where: JobStatus == 2 && DiskUsage > 4096 && DiskUsage < RequestDisk
      always: held
