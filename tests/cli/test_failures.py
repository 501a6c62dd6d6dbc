"""A device or a disk that fails gives one line and its status, and an older file survives."""

import shlex

from support import BIN, ProgramTest, fault

OLD = "an older map"

SHORT = ["water:20", "--cutoff", 12, "--no-periodic", "--padding", 0.5]


class Failures(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("a.npy", OLD)

    def tearDown(self):
        self.assertEqual(self.files(), ["a.npy"])
        self.assertEqual(self.read("a.npy").decode(), OLD)

    def test_any_allocation(self):
        for number in range(1, 12):
            self.refuses("clCreateBuffer failed with CL_MEM_OBJECT_ALLOCATION_FAILURE",
                         "map", *SHORT, "--device-memory", "200K", "-o", "a.npy", "-o", "b.dx",
                         status=3, env=fault(f"allocation {number}"))

    def test_the_first_launch_or_a_later_one(self):
        for number in [1, 4]:
            self.refuses("clEnqueueNDRangeKernel failed with CL_OUT_OF_RESOURCES (launch.cpp:",
                         "map", *SHORT, "--device-memory", "200K", "-o", "a.npy",
                         status=3, env=fault(f"launch {number}"))

    def test_a_launch_for_frames(self):
        self.refuses("CL_OUT_OF_RESOURCES", "frames", "water:20", "--mean", "a.npy",
                     status=3, env=fault("launch 1"))

    def test_a_slab_that_was_never_written(self):
        self.refuses("the map is wrong", "map", *SHORT, "--device-memory", "200K", "--verify",
                     "-o", "a.npy", status=1, env=fault("idle 4"))

    def test_a_kernel_that_fails_its_self_test(self):
        for words in (["map", "water:8", "-o"], ["frames", "water:8", "--mean"],
                      ["map", "water:14", "--potential", "coulomb", "-o"],
                      ["points", "water:8", "--atoms", "all", "-o"]):
            self.refuses("another --kernel, --portable, another --device", *words,
                         "a.csv" if words[0] == "points" else "a.npy",
                         status=3, env=fault("skip 1"))

    def test_a_file_that_cannot_grow(self):
        # The limit also holds for the driver's own files, which are far smaller.
        program = shlex.quote(str(BIN / "cutcp"))
        script = f"ulimit -f 20000; exec {program} map droplets:120 --cutoff 2 -o b.dat -o a.npy"
        self.assertIn("a.npy", self.execute(["bash", "-c", script], status=3).stderr)
