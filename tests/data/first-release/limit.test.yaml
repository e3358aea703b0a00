# What the policy did when `holdcheck init` wrote this file. Check that it is what you meant,
# then add the jobs that you care about. A time can be a range, such as `at: 5m..6m`.
version: 1
config: limit.conf
htcondor: 25.7.2

tests:
  - name: the busy workload
    workload: busy  # Keeps its cores busy for 4 hours, within its requests.
    expect:
      held: {at: 1h10s, code: 26, subcode: 0, times: 1}
      stranded: true
      premature: never

  - name: the sleeping workload
    workload: sleeping  # Uses no CPU for 4 hours.
    expect:
      held: {at: 1h10s, code: 26, subcode: 0, times: 1}
      stranded: true
      premature: never

  - name: the stalls workload
    workload: stalls  # Busy for 2 hours, then uses no CPU for 2 more.
    expect:
      held: {at: 1h10s, code: 26, subcode: 0, times: 1}
      stranded: true
      premature: never

  - name: the memory-leak workload
    workload: memory-leak  # Memory grows steadily to twice the slot's.
    expect:
      held: {at: 1h10s, code: 26, subcode: 0, times: 1}
      stranded: true
      premature: never

  - name: the memory-spike workload
    workload: memory-spike  # Uses twice the slot's memory for one minute, half-way.
    expect:
      held: {at: 1h10s, code: 26, subcode: 0, times: 1}
      stranded: true
      premature: never

  - name: the short workload
    workload: short  # Busy for 5 seconds, so it ends before the first update.
    expect:
      held: never
      completed: {at: 7s}

  - name: the multi-core workload
    workload: multi-core  # Uses four times the cores that it asked for.
    expect:
      held: {at: 1h10s, code: 26, subcode: 0, times: 1}
      stranded: true
      premature: never

  - name: the crashes workload
    workload: crashes  # Exits with code 1 after 10 minutes, every time.
    expect:
      held: never
      completed: {at: 10m2s}

  - name: the killed workload
    workload: killed  # Dies on signal 9 after 10 minutes, every time.
    expect:
      held: never
      completed: {at: 10m2s}

  - name: the long-wait workload
    workload: long-wait  # Waits 12 hours in the queue, then runs as `busy` does.
    expect:
      held: {at: 13h8s, code: 26, subcode: 0, times: 1}
      stranded: true
      premature: never

  - name: a job that runs for 30 days
    workload: busy:duration=30d
    expect:
      held: {at: 1h10s, code: 26, subcode: 0, times: 1}
      stranded: true
      premature: never

  - name: a job that writes 100 GiB
    workload: busy:disk=100G
    expect:
      held: {at: 1h10s, code: 26, subcode: 0, times: 1}
      stranded: true
      premature: never
