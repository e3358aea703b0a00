"""Batches of cases that are composed at random, and are the same for the same seed."""

import random
from dataclasses import replace

from pooltest.cases import DEFAULT, LARGE, MEDIUM, OVER_SLOT, SHORT, SMALL, Attempt, Batch, Case
from pooltest.composer import Composer

KINDS = ("default-timers", "plain", "system", "named", "memory", "runtime", "preempt", "want-hold")
NO_CGROUPS = "CGROUP_MEMORY_LIMIT_POLICY = none\n"
GROWTH_TIME = 15


def site_policy(kind: str, site: Composer) -> str:
    limit = site.limits[0]
    release = f"SYSTEM_PERIODIC_RELEASE = {site.release()}\n"
    return {
        "plain": "",
        "default-timers": site.system() + release,
        "system": f"{site.system()}{release}SYSTEM_PERIODIC_REMOVE = {site.remove()}\n",
        "named": f"SYSTEM_PERIODIC_HOLD_NAMES = ONE TWO\n{site.system('_ONE')}{site.system('_TWO')}"
        f"SYSTEM_PERIODIC_RELEASE_NAMES = ONE\nSYSTEM_PERIODIC_RELEASE_ONE = {site.release()}\n",
        "memory": "use POLICY : HOLD_IF_MEMORY_EXCEEDED\n",
        "runtime": f"use POLICY : HOLD_IF_RUNTIME_EXCEEDS({limit})\n{release}",
        "preempt": f"use POLICY : PREEMPT_IF_RUNTIME_EXCEEDS({limit})\nuse POLICY : PREEMPT_IF_MEMORY_EXCEEDED\n"
        f"SYSTEM_PERIODIC_HOLD = {site.pick('NumJobStarts', 'JobRunCount')} > 3\n",
        "want-hold": f'PREEMPT = Activity == "Busy" && time() - EnteredCurrentActivity > {limit}\n'
        "WANT_HOLD = $(PREEMPT) && TARGET.RequestMemory < 100\nWANT_HOLD_SUBCODE = 9\n"
        'WANT_HOLD_REASON = strcat("too long on ", Memory, " MB")\nuse POLICY : HOLD_IF_DISK_EXCEEDED\n',
    }[kind]


def draw_attempts(composer: Composer, lengths: list[int], outgrows_slot: bool) -> list[Attempt]:
    count = composer.pick(1, 2, 2, 3)
    attempts = []
    for number in range(1, count + 1):
        code, signal = composer.pick((0, 0), (0, 0), (1, 0), (1, 0), (2, 0), (0, 11), (0, 9))
        if number == count and composer.chance(0.6):
            code = signal = 0
        peak = composer.pick(0, OVER_SLOT, OVER_SLOT) if outgrows_slot else composer.pick(0, MEDIUM, LARGE)
        attempts.append(
            Attempt(
                composer.pick(*lengths, *lengths[-2:]),
                code,
                signal,
                memory=composer.pick(SMALL, SMALL, MEDIUM),
                memory_steps=((GROWTH_TIME, peak),) if peak else (),
                disk=composer.pick(100, 100, 5200),
            )
        )
    return attempts


def generated_batch(kind: str, seed: int, size: int) -> Batch:
    rng = random.Random(f"{seed}/{kind}")
    timers = DEFAULT if kind == "default-timers" else SHORT
    site_limit = timers.safe[3]  # the pool's policies use this time, so its jobs do not
    policy = site_policy(kind, Composer(rng, timers, [site_limit]))
    times = [when for when in timers.safe if when != site_limit or not policy]
    cases = []
    for index in range(size):
        limits = rng.sample(times[1:-1], 1 if len(times) < 6 else 2)
        lengths = [when for when in times if when not in limits]
        composer = Composer(rng, timers, limits)
        attempts = draw_attempts(composer, lengths, outgrows_slot=kind in ("memory", "preempt"))
        if index == 0:  # Only one job of a batch uses CPU time, so that the machine stays quiet.
            attempts[0] = replace(attempts[0], cpu_share=0.2)
        is_restless = index % 2 == 1
        if is_restless:
            attempts[0] = replace(attempts[0], length=lengths[-1])
        commands = composer.restless_job() if is_restless else composer.job()
        if kind == "memory" and composer.chance(0.3):
            commands.update(request_memory="100", retry_request_memory=composer.pick("200", "120, 300"))
        cases.append(Case(f"{kind}-{seed}-{index:02}", f"Composed at random, with seed {seed}.", commands, attempts))
    return Batch(f"{kind}-{seed}", NO_CGROUPS + policy, cases, timers)
