"""Cases for a pool whose jobs run in cgroups. A request of 100 MB gets a slot of 128 MB."""

from dataclasses import replace

from pooltest.cases import OVER_SLOT, SHORT, SMALL, Attempt, Batch, Case

OVER_TWO_SLOTS = 301300
# An emulated machine is slow, so updates are further apart than elsewhere: at 8 and 73 s.
TIMERS = replace(SHORT, knobs="PERIODIC_EXPR_INTERVAL = 10\nSTARTER_UPDATE_INTERVAL = 65\n", watch=260)


def cgroup_batch() -> Batch:
    outgrows = [Attempt(48, memory_steps=((20, OVER_SLOT),))]
    needs_three_slots = [Attempt(38, memory_steps=((20, OVER_TWO_SLOTS),))]
    watched = {"request_memory": "256", "periodic_hold": "JobStatus == 2 && MemoryUsage > 100"}
    cases = [
        Case(
            "cgroup-ladder-by-starts",
            "Each start asks for 128 MB more, until the job's 294 MiB fit.",
            {
                "request_memory": "128 * (NumJobStarts + 1)",
                "periodic_release": "HoldReasonCode == 34 && NumJobStarts < 4",
            },
            needs_three_slots,
        ),
        Case(
            "cgroup-ladder-by-usage",
            "After a kill the job asks for 1.5 times its MemoryUsage, and it needs 294 MiB.",
            {
                "request_memory": "ifThenElse(isUndefined(MemoryUsage), 100, MemoryUsage * 3 / 2)",
                "periodic_release": "HoldReasonCode == 34 && NumJobStarts < 3",
            },
            needs_three_slots,
        ),
        Case(
            "cgroup-released-unchanged",
            "The job is killed for memory, and released with the same request while NumHolds < 2.",
            {"request_memory": "100", "periodic_release": "NumHolds < 2"},
            outgrows,
        ),
        Case("cgroup-memory-limit", "The job outgrows its slot between updates.", {"request_memory": "100"}, outgrows),
        Case(
            "cgroup-spike-between-updates",
            "Memory passes the policy's limit, but not the slot's, from 25 s to 50 s only.",
            watched,
            [Attempt(90, memory_steps=((25, OVER_SLOT), (50, SMALL)))],
        ),
        Case(
            "cgroup-growth-before-exit",
            "Memory passes the policy's limit after the last update, and stays there until the exit.",
            watched,
            outgrows,
        ),
    ]
    return Batch("cgroups", "CGROUP_MEMORY_LIMIT_POLICY = hard\n", cases, TIMERS)
