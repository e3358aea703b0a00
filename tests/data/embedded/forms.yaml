description: it's periodic_remove = nothing much
plain:
  periodic_remove: JobStatus == 2 &&
    CommittedTime > 100 # finds frozen-attribute
folded:
  periodic_remove: >-
    JobStatus == 2 &&
    CommittedTime > 101
  # above 1 finds frozen-attribute
flow: {universe: vanilla, periodic_remove: CommittedTime > 102} # finds frozen-attribute
lines:
  - request_memory = 2GB
  - "periodic_remove = CommittedTime > {{ limit }}" # finds frozen-attribute
jobs:
  - name: a
    condor_periodic_remove: 'CommittedTime > 103' # finds frozen-attribute
  - name: b
    # holdcheck ignore: frozen-attribute
    periodic_remove: CommittedTime > 104
    periodic_release_delay: 300
site:
  content: |
    SYSTEM_PERIODIC_REMOVE = CommittedTime > 105
  # above 1 finds frozen-attribute
