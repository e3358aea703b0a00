"""The parts of pooltest that need no pool. HOLDCHECK names the binary."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from pooltest.generated import KINDS, generated_batch
from pooltest.job_log import events_of, outline, read_log
from pooltest.recordings import runs_agree
from pooltest.score import Recording, start_delays

BINARY = Path(os.environ["HOLDCHECK"])
RECORDINGS = Path(__file__).parents[1] / "data/recordings"


def events_in(*entries, activations=()):
    """Each entry is an event's number, its second, and its lines after the first."""
    text = "".join(f"{n:03} (1.0.0) 1970-01-01 00:00:{second:02} Text\n{body}\n...\n" for n, second, body in entries)
    return events_of(read_log(text), 0, list(activations))


class Events(unittest.TestCase):
    def test_the_eviction_of_a_hold_is_part_of_it(self):
        hold = "\tToo large\n\tCode 34 Subcode 102"
        expected = ["execute", "hold(34,102)"]
        self.assertEqual(outline(events_in((1, 2, ""), (4, 10, ""), (12, 11, hold))), expected)
        self.assertEqual(outline(events_in((1, 2, ""), (4, 10, "\tToo large"), (12, 18, hold))), expected)

    def test_another_eviction_stays(self):
        hold = (12, 20, "\tIdle\n\tCode 3 Subcode 0")
        expected = ["execute", "vacate", "hold(3,0)"]
        self.assertEqual(outline(events_in((1, 2, ""), (4, 10, ""), hold)), expected)
        self.assertEqual(outline(events_in((1, 2, ""), (4, 19, "\tReason: PeriodicVacate"), hold)), expected)

    def test_a_hold_after_activation_is_a_start(self):
        entries = [(12, 5, "\tOld\n\tCode 3 Subcode 0"), (13, 9, "\tAgain"), (12, 30, "\tIdle\n\tCode 3 Subcode 0")]
        self.assertEqual(start_delays(events_in(*entries, activations=[4])), "5,never")

    def test_runs_that_were_cut_off_agree_on_their_start(self):
        short, long = ({"events": [{"event": "execute"}, {"event": "vacate"}] * turns} for turns in (2, 3))
        self.assertFalse(runs_agree(short, long))
        self.assertTrue(runs_agree(*({**run, "cut_off_state": "in progress"} for run in (short, long))))


class WithHoldcheck(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def test_a_seed_decides_the_cases(self):
        self.assertEqual(generated_batch("system", 5, 4), generated_batch("system", 5, 4))
        commands = [[case.commands for case in generated_batch("system", seed, 4).cases] for seed in (5, 6)]
        self.assertNotEqual(*commands)

    def test_generated_cases_are_valid_input(self):
        for kind in KINDS:
            generated_batch(kind, 1, 2).write(self.folder)
        for case in self.folder.iterdir():
            command = [BINARY, "simulate", "job.sub", "--config", "pool.conf", "--trace", "trace.csv", "--until", "60"]
            done = subprocess.run(command, cwd=case, capture_output=True, text=True, check=False)
            self.assertEqual(done.returncode, 0, f"{case.name}: {done.stderr}")

    def test_each_level_of_miss_is_found(self):
        def miss_with(name, old, new):
            shutil.copytree(RECORDINGS / "on-exit-hold-reason/25.7.2", self.folder, dirs_exist_ok=True)
            text = (self.folder / name).read_text()
            self.assertIn(old, text)
            (self.folder / name).write_text(text.replace(old, new))
            miss = Recording(self.folder).compare(BINARY)
            return miss and miss.level

        events = json.loads((RECORDINGS / "on-exit-hold-reason/25.7.2/expected.json").read_text())["events"]
        self.assertIsNone(miss_with("expected.json", "{", "{"))
        self.assertEqual(miss_with("expected.json", '"code": 3', '"code": 26'), "events")
        self.assertEqual(miss_with("expected.json", events[1]["reason"], "other words"), "reasons")
        self.assertEqual(miss_with("history.ad", "\nNumJobStarts = ", "\nNumJobStarts = 9"), "final ad")
