"""`cutcp bench`. No test here depends on how long anything takes."""

import csv
import getpass
import json
import os
import platform
import re
import statistics

from support import BIN, TWO_DEVICES, ProgramTest, fault

QUICK = ["water:12", "--kernel", "auto", "--repeats", 3, "--warmup", 2, "--no-limit"]


class Bench(ProgramTest):
    def bench(self, *words, **options):
        self.done = self.cutcp("bench", *words, "--json", "r.json", **options)
        return json.loads(self.read("r.json"))["results"]

    def test_default_rows_share_one_limit(self):
        results = self.bench("water:8", "--repeats", 3, "--csv", "r.csv", "--label", "=1+1")
        kernels = [result["kernel"] for result in results]
        rows = [(kernel["name"] == "classic", kernel["vendor_instructions"]) for kernel in kernels]
        self.assertEqual(rows[-2:], [(False, False), (True, False)])
        self.assertEqual(len(rows), 3 if rows[0][1] else 2)
        for result in results:
            samples = result["kernel_seconds"]["samples"]
            self.assertEqual(len(samples), 3)
            self.assertTrue(result["verified"])
            self.assertEqual(result["limit"], results[0]["limit"])
            rate = result["workload"]["pairs"] / statistics.median(samples)
            limit = min(result["limit"]["rsqrt_per_second"], result["limit"]["fma_per_second"] / 5)
            self.assertAlmostEqual(result["pairs_per_second"] / rate, 1)
            self.assertAlmostEqual(result["share_of_limit"] / (rate / limit), 1)
        table = list(csv.DictReader(self.read("r.csv").decode().splitlines()))
        self.assertEqual([row["label"] for row in table], ["'=1+1"] * len(results))

    def test_classic_runs_on_part_of_the_lattice_where_it_would_break_the_budget(self):
        *whole, part = self.bench("water:40", "--time", 0.001, "--no-limit", "--device", "cpu")
        self.assertEqual((part["kernel"]["name"], part["verified"]), ("classic", True))
        self.assertEqual(part["verification"]["points_checked"], 32**3)
        self.assertAlmostEqual(part["share_timed"], 32**3 / 82**3, delta=0.04)
        self.assertIn("the times are scaled to all", self.done.stdout)
        for result in whole:
            self.assertEqual(result["verification"]["points_checked"], 82**3)
            self.assertEqual(result["workload"], part["workload"])

    def test_the_suite_adds_verified_columns(self):
        results = self.bench(*QUICK, "--suite")
        self.assertEqual([(r["suite_test"], r["verified"]) for r in results],
                         [(test, True) for test in ["", "float64", "PME map", "field", "PB map"]])
        self.assertRegex(self.done.stdout, r"\nScore: .*water:12(;.*)?\n$")
        self.assertRegex(self.cutcp("compare", "r.json").stdout,
                         r"score .*float64 +PME map +field +PB map")
        # The last launches that sum are for the faces of the Poisson-Boltzmann box. The very last
        # is the verification's, and may find its values left over from a solve of the same charges.
        launches = self.cutcp("bench", *QUICK, "--suite", env=fault("trace 1")).stderr
        idle = fault(f"skip {launches.count('launch sum_') - 1}")
        self.assertEqual([r["verified"] for r in self.bench(*QUICK, "--suite", status=1, env=idle)],
                         [True, True, True, True, False])

    def test_a_cpu_is_named_by_the_cores_that_it_may_use(self):
        core = min(os.sched_getaffinity(0))
        done = self.execute(["taskset", "-c", core, BIN / "cutcp", "bench", "--smoke"])
        self.assertIn("(1 core on", done.stdout)

    def test_inputs_devices_and_kernels_multiply(self):
        results = self.bench("water:6", "water:7", "--smoke", "--device", "0,1",
                             "--kernel", "all,reference", env=TWO_DEVICES)
        self.assertEqual([r["kernel"]["name"] for r in results],
                         (["classic", "tiled", "vector"] * 2 + ["reference"]) * 2)
        self.cutcp("compare", "r.json")

    def test_smoke_is_one_solve_with_every_point_checked(self):
        [result] = self.bench("--smoke")
        nx, ny, nz = result["workload"]["counts"]
        self.assertEqual(result["verification"]["points_checked"], nx * ny * nz)
        self.assertEqual((result["warmup_solves"], len(result["solve_seconds"]["samples"])), (0, 1))
        self.assertIsNone(result["pairs_per_second"])
        for text in [self.done.stdout, self.cutcp("compare", "r.json").stdout]:
            self.assertNotRegex(text, "Score|pairs/s")

    def test_smoke_finds_a_driver_that_is_wrong_only_on_more_than_a_tiny_input(self):
        driver = fault("tiled 8")
        self.bench("water:6", "--smoke", "--kernel", "tiled", env=driver)
        for words in [[], ["--kernel", "tiled"]]:
            first, second = self.bench("--smoke", *words, status=1, env=driver)
            self.assertEqual((first["verified"], second["verified"]), (True, False))
            self.assertRegex(self.done.stdout, r"\nNo score on .*: tiled, .*: wrong .*\n$")

    def test_the_output_ends_with_a_score_for_each_device(self):
        results = self.bench(*QUICK, "--device", "0,1", env=TWO_DEVICES)
        for result, line in zip(results, self.done.stdout.splitlines()[-2:], strict=True):
            figure, name = re.match(
                r"Score: ([\d.]+) Gpairs/s on (.*), device \d\), verified", line).groups()
            rate = 1e9 * float(figure)
            self.assertAlmostEqual(rate / result["pairs_per_second"], 1, delta=0.005)
            self.assertEqual(name + ")", result["device"]["full_name"])
            self.assertRegex(name, rf"\({result['device']['usable_cores']} cores? on PoCL \d")
        self.assertNotRegex(self.done.stdout, r"pthread-|cpu-|compile|warm-up|upload")
        self.assertRegex(self.cutcp("bench", *QUICK, "--verbose").stdout, r"compile .*, warm-up ")

    def test_pocls_settings_are_recorded_but_not_its_folders(self):
        [result] = self.bench(*QUICK, "--device", "cpu", env={"POCL_AFFINITY": "0"})
        self.assertEqual(result["device"]["environment"]["POCL_AFFINITY"], "0")
        self.assertNotIn("POCL_CACHE_DIR", result["device"]["environment"])
        self.assertIn("POCL_AFFINITY=0", self.done.stdout.splitlines()[-1])

    def test_a_vendor_kernel_that_does_not_build_keeps_its_name(self):
        results = self.bench("water:6", "--no-limit", "--device", "cpu",
                             "--build-options=-D__kernel=nonsense", status=3)
        self.assertEqual([r["kernel"]["vendor_instructions"] for r in results],
                         [True, False, False])
        table = self.cutcp("compare", "r.json").stdout
        self.assertRegex(table, r"vector, vendor.*\n +no score, failed: building")

    def test_a_cold_compile_neither_reads_nor_fills_the_drivers_cache(self):
        cache = self.folder / ".cache" / "pocl"
        options = set()
        for words, env in [(["--cold-compile"], {}), ([], {"POCL_KERNEL_CACHE": "0"})]:
            [result] = self.bench("water:6", "--smoke", "--kernel", "classic", "--dump", "dump",
                                  *words, env={"POCL_CACHE_DIR": str(cache), **env})
            self.assertTrue(result["cold_compile"])
            self.assertEqual(result["kernel"]["build_options"], "")
            options.add(self.read(f"{result['kernel']['dump_folder']}/options.txt"))
        self.assertEqual(len(options), 2)
        self.assertEqual(list(cache.glob("??/*/program.bc")), [])
        self.assertFalse(self.bench("--smoke")[0]["cold_compile"])

    def test_names_are_recorded_only_on_request(self):
        self.cutcp("generate", "water:6", "-o", "w.pqr")
        [result] = self.bench(self.folder / "w.pqr", "--smoke")
        self.assertEqual((result["host_name"], result["workload"]["name"]), ("", "w.pqr"))
        self.assertNotIn(f'"{getpass.getuser()}"', self.read("r.json").decode())
        self.assertEqual(self.bench("--smoke", "--host-name")[0]["host_name"], platform.node())

    def test_timed_solves_that_do_nothing_get_no_score(self):
        # The warm-up has left a right map behind, which only the poison gives away.
        [result] = self.bench(*QUICK, status=1, env=fault("idle 3"))
        self.assertFalse(result["verified"])
        self.assertIsNone(result["pairs_per_second"])
        self.assertIn("WRONG", self.done.stdout)

    def test_a_failing_device_does_not_stop_the_others(self):
        results = self.bench("--smoke", "--device", "0,1", status=3,
                             env={**TWO_DEVICES, **fault("launch 2")})
        self.assertEqual([result["verified"] for result in results], [True, False])
        self.assertIn("CL_OUT_OF_RESOURCES", results[1]["error"])

    def test_the_host_takes_over_from_a_wrong_clock(self):
        for percent in [0, 2]:
            [result] = self.bench(*QUICK, env=fault(f"clock {percent}"))
            self.assertEqual(result["clock"], "host")
            self.assertIn("host's clock", self.done.stdout)

    def test_a_dump_can_be_edited_and_run(self):
        [result] = self.bench("--smoke", "--kernel", "classic", "--dump", "dump")
        dump = self.folder / result["kernel"]["dump_folder"]
        self.assertIn("-DGROUP_SIZE=", (dump / "options.txt").read_text())
        self.assertIn("sum_classic", (dump / "program.cl").read_text())
        self.assertTrue((dump / "build.log").exists() and (dump / "program.bin").stat().st_size)
        source = (dump / "classic.cl").read_text()
        (dump / "classic.cl").write_text(source.replace("+= term", "+= FACTOR * term"))
        words = ["--smoke", "--kernel", "classic", "--kernel-dir", dump]
        [wrong] = self.bench(*words, "--build-options", "-DFACTOR=1.001f", status=1)
        self.assertEqual(wrong["kernel"]["build_options"], "-DFACTOR=1.001f")
        self.assertEqual(wrong["kernel"]["source_folder"], dump.name)
        self.assertNotEqual(wrong["kernel"]["source_hash"], result["kernel"]["source_hash"])
        self.assertIn("FACTOR", self.bench(*words, status=3)[0]["error"])

    def test_a_work_group_that_cannot_work_is_bad_usage(self):
        errors = self.cutcp("bench", "--smoke", "--work-group", 7, status=2).stderr
        self.assertIn("these can", errors)
