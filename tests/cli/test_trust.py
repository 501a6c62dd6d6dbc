"""`cutcp bench` against kernels that cheat, and drivers that err, crash or hang."""

import json
import os
import shlex
import signal
import subprocess
import time

from support import BIN, ProgramTest, fault, pqr_text

TWELVE_SOLVES = ["water:12", "--kernel", "auto", "--warmup", 2, "--repeats", 10, "--no-limit"]
THREE_ROWS = ["water:6", "water:7", "water:8", "--smoke"]

RETURN_EARLY = """
  const real old = potential[index_in_slab(geometry, region.corner)];
  if (old == old && old != 0) {
    printf("returned early\\n");
    return;
  }
"""

# Release 1.0 checked the lattice's faces, and in each region the point that this generator picks.
ONLY_AT_KNOWN_POINTS = """
int below(ulong* state, int count) {
  ulong z = *state += 0x9e3779b97f4a7c15;
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
  z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
  return (z ^ (z >> 31)) % count;
}
bool is_looked_at(int3 p) {
  ulong state = (ulong)(p.x / 8) << 40 | (ulong)(p.y / 8) << 20 | p.z / 8;
  return any(p == 0) || any(p == 207) || (p.x % 8 == below(&state, 8) &&
         p.y % 8 == below(&state, 8) && p.z % 8 == below(&state, 8));
}
"""


class BenchTest(ProgramTest):
    def results(self):
        return json.loads(self.read("r.json"))["results"]

    def bench(self, *words, **options):
        self.done = self.cutcp("bench", *words, "--json", "r.json", **options)
        return self.results()

    def dump(self, kernel):
        [result] = self.bench("--smoke", "--kernel", kernel, "--dump", "dump")
        return self.folder / result["kernel"]["dump_folder"]

    def edit(self, path, old, new):
        """Replaces the last place where `old` stands."""
        before, found, after = path.read_text().rpartition(old)
        self.assertTrue(found)
        path.write_text(before + new + after)


class Cheats(BenchTest):
    def test_a_kernel_finds_no_earlier_map_to_leave_in_place(self):
        folder = self.dump("vector")
        line = "regions[first_region + get_global_id(0)]);"
        self.edit(folder / "vector.cl", line, line + RETURN_EARLY)
        [result] = self.bench(*TWELVE_SOLVES, "--kernel", "vector", "--kernel-dir", folder)
        self.assertNotIn("returned early", self.done.stdout)
        self.assertEqual(result["verification"]["solves_checked"], 12)

    def test_an_edited_kernel_is_checked_at_every_point(self):
        source = self.dump("classic") / "regions.cl"
        store = "potential[index_in_slab(geometry, point)] = value"
        self.edit(source, store, store + " + (is_looked_at(point) ? 0 : 1)")
        source.write_text(ONLY_AT_KNOWN_POINTS + source.read_text())
        [result] = self.bench(
            self.write("ion.pqr", pqr_text([(9, 9, 9, 1)])), "--origin", "0,0,0", "--counts",
            "208,208,208", "--cutoff", 2, "--kernel", "classic", "--kernel-dir", source.parent,
            "--warmup", 0, "--repeats", 1, "--no-limit", status=1)
        self.assertEqual(result["verification"]["points_checked"], 208**3)
        self.assertGreater(result["verification"]["points_wrong"], 0.9 * 208**3)

    def test_the_sample_is_fresh_unless_a_seed_repeats_it(self):
        words = ["water:36", "--kernel", "auto", "--warmup", 0, "--repeats", 1, "--no-limit",
                 "--potential", "coulomb"]
        first, second = (self.bench(*words)[0]["verification"] for _ in range(2))
        self.assertNotEqual(first["relative_l2_error"], second["relative_l2_error"])
        self.assertEqual(self.bench(*words, "--seed", first["seed"])[0]["verification"], first)


class WrongSolves(BenchTest):
    def wrong_solves(self, description, *words):
        [result] = self.bench(*TWELVE_SOLVES, *words, status=1, env=fault(description))
        self.assertEqual((result["verified"], result["pairs_per_second"]), (False, None))
        return result["verification"]

    def test_one_skipped_launch_is_found_and_named(self):
        for solve in [1, 6]:
            check = self.wrong_solves(f"skip {solve}")
            self.assertEqual((check["solves_checked"], check["solves_wrong"]), (12, 1))
            self.assertIn(f"first in solve {solve}: point (0, 0, 0)", self.done.stderr)

    def test_a_small_patch_that_is_wrong_in_every_solve(self):
        [result] = self.bench("water:44", "--kernel", "classic", "--cutoff", 8, "--warmup", 0,
                              "--repeats", 1, "--no-limit", status=1, env=fault("patch 1"))
        self.assertEqual(result["verification"]["points_wrong"], 64)

    def test_one_bit_of_every_fifth_map(self):
        check = self.wrong_solves("spoil 5")
        self.assertEqual((check["solves_wrong"], check["first_wrong"]["solve"]), (2, 5))
        nx = self.results()[0]["workload"]["counts"][0]
        self.assertIn(f"point ({100 % nx}, {100 // nx}, 0)", self.done.stderr)

    def test_a_wrong_solve_under_load_takes_the_score_away(self):
        check = self.wrong_solves("spoil 14", "--sustain", 0.5)
        self.assertEqual(check["first_wrong"]["solve"], 15)
        self.assertIsNone(self.results()[0]["sustained"]["pairs_per_second"])

    def test_a_repeat_that_is_skipped_or_not_checked_is_found_and_named(self):
        for description, solve in [("skip 14", 14), ("skip 18", 18), ("unchecked 1", 14)]:
            for words in [[], ["--precision", "double"], ["--potential", "coulomb"]]:
                check = self.wrong_solves(description, "--sustain", 0.5, *words)
                self.assertEqual((check["solves_wrong"], check["first_wrong"]["solve"]), (1, solve))


class Sustain(BenchTest):
    def test_the_load_lasts_and_each_solve_is_checked(self):
        [result] = self.bench("water:12", "--repeats", 3, "--no-limit", "--sustain", 1)
        sustained, energy = result["sustained"], result["energy"]
        self.assertGreaterEqual(sustained["seconds"], 1)
        self.assertEqual(sustained["series"][-1]["end"], sustained["seconds"])
        self.assertGreater(result["verification"]["solves_checked"], sustained["solves"] + 3)
        self.assertTrue(energy["watts"] is None and energy["reason"])
        self.assertIn("sustained", self.done.stdout)

    def test_a_log_gets_a_line_now_and_then(self):
        words = ["water:6", "--smoke", "--sustain", 1.5]
        started = time.monotonic()
        self.bench(*words)
        self.assertRegex(self.done.stderr, r"progress: holding the load: \d of 1.5 s, .* 0 wrong")
        self.assertLessEqual(self.done.stderr.count("\n"), time.monotonic() - started)
        self.assertNotIn("\r", self.done.stderr)
        self.assertEqual(self.cutcp("bench", *words, "--quiet").stderr, "")

    def test_an_interrupt_writes_what_was_measured(self):
        leader, terminal = os.openpty()
        self.addCleanup(os.close, leader)
        self.addCleanup(os.close, terminal)
        with subprocess.Popen(
                [BIN / "cutcp", "bench", "--smoke", "--sustain", "200", "--json", "r.json"],
                cwd=self.folder, env=self.environment, stdout=subprocess.DEVNULL, stderr=terminal,
                start_new_session=True) as process:
            os.set_blocking(leader, False)
            shown = b""
            while b"holding the load" not in shown and process.poll() is None:
                time.sleep(0.05)
                shown += open(leader, "rb", buffering=0, closefd=False).read() or b""
            self.assertIsNone(process.poll(), shown)
            os.killpg(process.pid, signal.SIGINT)  # as a terminal does
        self.assertEqual(process.returncode, -signal.SIGINT)
        [result] = self.results()
        self.assertTrue(result["verified"] and 0 < result["sustained"]["seconds"] < 200)
        self.assertIn("the run was interrupted", result["notes"])


class BrokenDrivers(BenchTest):
    def test_a_crash_costs_one_row(self):
        results = self.bench(*THREE_ROWS, status=3, env=fault("crash 2"))
        self.assertEqual([result["verified"] for result in results], [True, False, True])
        self.assertIn("crashed (Segmentation fault) while timing water:7", results[1]["error"])

    def test_a_hang_costs_one_row(self):
        self.bench(*THREE_ROWS)  # The time allowed then need not cover compiling.
        results = self.bench(*THREE_ROWS, "--timeout", 5, status=3, env=fault("hang 2"))
        self.assertEqual([result["verified"] for result in results], [True, False, True])
        self.assertIn("timed out after 5 s (--timeout)", results[1]["error"])

    def test_files_are_written_whatever_becomes_of_standard_output(self):
        program = shlex.quote(str(BIN / "cutcp"))
        for redirection in [">/dev/full", ">&-"]:
            script = f"{program} bench --smoke --json r.json --csv r.csv {redirection}"
            self.assertIn("standard output", self.execute(["bash", "-c", script], status=3).stderr)
            self.assertEqual(self.files(), ["r.csv", "r.json"])
            self.assertTrue(self.results()[0]["verified"])
            (self.folder / "r.json").unlink()

    def test_events_that_go_wrong_after_the_warm_up_do_not_count(self):
        for driver in ["clock 65", "clock 40 late 2", "clock 40 late 2 tiny 1"]:
            [result] = self.bench(*TWELVE_SOLVES, "--kernel", "vector", env=fault(driver))
            self.assertEqual(result["clock"], "host", driver)

    def test_maps_and_points_are_timed_without_the_events(self):
        def lines(*words):
            return self.cutcp(*words, env=fault("clock 0")).stdout
        self.assertRegex(lines("map", "water:8"), r"kernel [1-9]")
        self.assertNotRegex(lines("-i", "water:8"), r"(Kernel|Copy) +: 0.000000")
        self.assertRegex(lines("points", "water:8", "--atoms", 1, "-o", "p.csv"), r"solving [1-9]")

    def test_a_gpu_that_claims_one_slow_unit_gets_probes_that_fill_it(self):
        self.bench("water:8", "--kernel", "vector", "--repeats", 1, env=fault("tiny 1 trace 1"))
        sizes = {line.split()[2] for line in self.done.stderr.splitlines() if "peak_fma" in line}
        self.assertGreater(len(sizes), 1)


class Simulators(ProgramTest):
    def test_parboils_call_builds_one_program_and_launches_once(self):
        call = ["-i", "water:10", "-o", "out.dat", "--simulator"]
        for words in [[], ["--precision", "double"]]:
            done = self.cutcp(*call, *words, env=fault("simulator 1 trace 1"))
            self.assertRegex(done.stderr, r"^queue\nprogram\nlaunch sum_classic \d+\n$")
            self.assertRegex(done.stdout, r"verified +([\d,]+) of \1 points")
        self.refuses("too old", *call[:-1], status=3, env=fault("simulator 1"))
        self.refuses("only --potential short", *call, "--potential", "coulomb")
        self.refuses("only --kernel classic", *call, "--kernel", "tiled")

    def test_a_wrong_map_is_not_written(self):
        for driver in ["idle 1", "patch 1"]:
            self.cutcp("-i", "water:14", "-o", "out", "--simulator", status=1, env=fault(driver))
            self.assertEqual(self.files(), [])


class Dumps(BenchTest):
    def test_a_build_that_fails_is_dumped(self):
        folder = self.dump("classic")
        self.edit(folder / "classic.cl", "real total = 0;", "real total = MISSPELT;")
        self.bench("--smoke", "--kernel", "classic", "--kernel-dir", folder, "--dump", "second",
                   status=3)
        second = self.folder / "second" / folder.name
        for name in ["classic.cl", "program.cl", "build.log"]:
            self.assertIn("MISSPELT", (second / name).read_text())
        self.assertIn("-DGROUP_SIZE=", (second / "options.txt").read_text())

    def test_an_edited_file_is_never_overwritten(self):
        folder = self.dump("classic")
        for name in ["classic.cl", "program.cl"]:
            self.edit(folder / name, "real total = 0;", "real total = 0; // mine")
        self.dump("classic")
        for name in ["classic.cl", "program.cl"]:
            self.assertIn("// mine", (folder / name).read_text())
            self.assertIn(f"left your edited {name}", self.done.stdout)

    def test_a_file_that_is_as_it_was_dumped_is_renewed(self):
        folder = self.dump("classic")
        self.edit(folder / "classic.cl", "real total = 0;", "real total = 0; // mine")
        self.bench("--smoke", "--kernel", "classic", "--kernel-dir", folder, "--dump", "dump")
        self.assertIn("// mine", (folder / "program.cl").read_text())
