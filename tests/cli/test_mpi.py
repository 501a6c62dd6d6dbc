"""`cutcp-mpi map`, `points` and `bench`. test_frames.py has the frames."""

import json

from support import BIN, TWO_DEVICES, ProgramTest, fault, needs_mpi, pqr_text

MAP = ["map", "droplets:60", "--cutoff", "6"]


@needs_mpi
class Cluster(ProgramTest):
    def test_any_number_of_ranks_writes_the_same_bytes(self):
        self.cutcp(*MAP, "-o", "one.mrc")
        for ranks, more in [(1, []), (2, ["--verify"]), (3, []), (3, ["--device-memory", "600K"])]:
            summary = self.cutcp(*MAP, *more, "-o", "many.mrc", ranks=ranks).stdout
            self.assertEqual(self.read("many.mrc"), self.read("one.mrc"))
            self.assertEqual(summary.count("atoms"), 1)

    def test_standard_input_and_more_ranks_than_slabs(self):
        self.cutcp("generate", "water:8", "-o", "w.pqr")
        self.cutcp("map", "w.pqr", "--periodic", "-o", "one.npy")
        self.cutcp("map", "-", "--periodic", "-o", "many.npy", ranks=3,
                   stdin=self.read("w.pqr").decode())
        self.assertEqual(self.read("many.npy"), self.read("one.npy"))

    def test_points_shares_the_frames_and_writes_the_same_table(self):
        models = [[(0, 0, 0, 1), (3 + n, 1, 2, -1), (1, 4, n, 0.5)] for n in range(5)]
        self.write("in.pqr", "".join(f"MODEL\n{pqr_text(m)}ENDMDL\n" for m in models))
        self.write("at.txt", "1 2 3\n4 5 6\n")
        for words, rows in [(["--atoms", "all", "--verify"], 15), (["--at", "at.txt"], 10)]:
            self.cutcp("points", "in.pqr", *words, "-o", "one.csv")
            summary = self.cutcp("points", "in.pqr", *words, "-o", "many.csv", ranks=3).stdout
            self.assertEqual(self.read("many.csv"), self.read("one.csv"))
            self.assertEqual(self.read("many.csv").count(b"\n"), 1 + rows)
            self.assertEqual(summary.count("wrote"), 1)
        # The third rank's first sum fails, which shows that it has a frame to sum.
        words = ["points", "in.pqr", "--atoms", "1", "-o", "f.csv"]
        self.run_with_faulty_rank(2, "launch 1", words, 3)

    def test_bench_gathers_the_ranks_different_devices(self):
        self.cutcp("bench", "--smoke", "--device", "cpu", "--json", "r.json", ranks=2,
                   env=TWO_DEVICES)
        results = json.loads(self.read("r.json"))["results"]
        self.assertEqual([(r["rank"], r["verified"]) for r in results], [(0, True), (1, True)])
        self.assertNotEqual(results[0]["device"]["index"], results[1]["device"]["index"])

    def test_bench_warns_of_ranks_that_share_a_device(self):
        done = self.cutcp("bench", "--smoke", "--device", "0", ranks=2)
        self.assertEqual(done.stderr.count("ranks 0, 1 share one"), 1, done.stderr)

    def run_with_faulty_rank(self, faulty, description, words, status):
        command = ["mpirun"]
        for rank in range(3):
            settings = [f"{k}={v}" for k, v in fault(description).items() if rank == faulty]
            command += ["-n", 1, "env", *settings, BIN / "cutcp-mpi", *words, ":"]
        return self.execute(command[:-1], status=status)

    def test_a_failure_on_any_rank_ends_the_job(self):
        for rank in [0, 2]:
            done = self.run_with_faulty_rank(rank, "launch 2", [*MAP, "-o", "a.mrc"], 3)
            self.assertIn(f"rank {rank}: clEnqueueNDRangeKernel failed", done.stderr)
            self.assertEqual(self.files(), [])

    def test_bench_records_a_failing_device_beside_the_others(self):
        self.run_with_faulty_rank(1, "launch 1", ["bench", "--smoke", "--json", "r.json"], 3)
        results = json.loads(self.read("r.json"))["results"]
        self.assertEqual([r["verified"] for r in results], [True, False, True])

    def test_a_rank_without_a_device_or_with_a_crash_or_a_hang_gets_its_row(self):
        (self.folder / "none").mkdir()
        command = ["mpirun"]
        for settings in [{}, {"OCL_ICD_VENDORS": self.folder / "none", "OCL_ICD_FILENAMES": ""},
                         fault("crash 1"), fault("hang 1")]:
            command += ["-n", 1, "env", *[f"{k}={v}" for k, v in settings.items()],
                        BIN / "cutcp-mpi", "bench", "--smoke", "--json", "r.json"]
            command += ["--timeout", 3, ":"] if settings == fault("hang 1") else [":"]
        self.execute(command[:-1], status=3)
        results = json.loads(self.read("r.json"))["results"]
        self.assertEqual([(r["rank"], r["verified"]) for r in results],
                         [(0, True), (1, False), (2, False), (3, False)])
        for result, cause in zip(results[1:], ["OpenCL", "crashed", "timed out"]):
            self.assertIn(cause, result["error"])

    def test_bad_input_ends_the_job(self):
        self.assertIn("missing.pqr", self.cutcp("map", "missing.pqr", ranks=2, status=2).stderr)
