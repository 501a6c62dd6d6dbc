"""`cutcp map`, Parboil's call and `cutcp generate`."""

import re

import numpy as np
from support import OUTSIDE_DATA, TWO_DEVICES, ProgramTest, fault, needs_outside_data, pqr_text


def read_dat(data):
    plane = int(np.frombuffer(data, "<u4", 1, 4)[0])
    return np.frombuffer(data, "<f4", 1)[0], np.frombuffer(data, "<f4", offset=8).reshape(2, plane)


class Map(ProgramTest):
    def solve(self, *words, **options):
        self.cutcp("map", *words, "-o", "map.npy", **options)
        return np.load(self.folder / "map.npy")

    def test_summary(self):
        ions = self.write("ions.pqr", pqr_text([(0, 0, 0, 2), (3, 0, 0, -0.5)]))
        done = self.cutcp("map", ions, "-o", "a.npy", "--verify")
        values = np.load(self.folder / "a.npy")
        for line in [r"atoms +2, net charge 1\.500 e", "lattice +27 × 21 × 21 points",
                     r"device +\d", "kernel +(vector|tiled)",
                     f"range +{values.min():.5g} to {values.max():.5g} e/Å",
                     r"time +\d", "verified +11,907 of 11,907 points", "the worst",
                     "wrote +a.npy, in e/Å"]:
            self.assertRegex(done.stdout, line)
        self.assertEqual(done.stderr, "")
        self.assertEqual(self.cutcp("map", ions, "--quiet", "--verify").stdout, "")

    def test_verify_all_needs_no_equals_sign(self):
        self.assertRegex(self.cutcp("map", "--verify", "all", "water:8").stdout,
                         r"verified +([\d,]+) of \1 points")
        self.cutcp("bench", "--smoke", "--verify", "all")

    def test_an_impossible_kernel_time_is_not_printed(self):
        for percent in [0, 10**7]:
            done = self.cutcp("-i", "water:12", env=fault(f"clock {percent}"))
            times = dict(re.findall(r"(Kernel|Wall Time) *: (.*)", done.stdout))
            self.assertTrue(0 < float(times["Kernel"]) < float(times["Wall Time"]), done.stdout)

    def test_a_workload_its_file_and_standard_input_give_the_same_bits(self):
        for workload in ["water:12", "droplets:30"]:
            self.cutcp("generate", workload, "-o", "w.pqr")
            expected = self.solve(workload, "--periodic")
            np.testing.assert_array_equal(self.solve("w.pqr", "--periodic"), expected)
            piped = self.solve("-", "--periodic", stdin=self.read("w.pqr").decode())
            np.testing.assert_array_equal(piped, expected)

    def test_slabs_and_devices_do_not_change_a_bit(self):
        # The lattice is large enough to be shared between two devices.
        words = ["droplets:60", "--device", "cpu", "--cutoff", "6"]
        whole = self.solve(*words)
        self.assertGreater(np.count_nonzero(whole), 10000)
        np.testing.assert_array_equal(self.solve(*words, "--device-memory", "600K"), whole)
        np.testing.assert_array_equal(self.solve(*words, "--device", "0,1", env=TWO_DEVICES), whole)
        summary = self.cutcp("map", *words, "--device", "all", env=TWO_DEVICES).stdout
        self.assertEqual(summary.count("\ndevice "), 2)

    def test_launches_of_growing_sizes_on_several_lanes(self):
        # PoCL aborts in some of the runs if such launches overlap.
        for _ in range(20):
            self.cutcp("map", "droplets:60", "--cutoff", 6, "--device", "0,1", env=TWO_DEVICES)

    def test_units_and_dielectric_scale_the_values(self):
        plain = self.solve("water:8")
        for words, factor in [("--units volts", 14.399645), ("--units kcal/mol/e", 332.06371),
                              ("--units kT/e --temperature 310", 560.4593 * 298.15 / 310),
                              ("--dielectric 80", 1 / 80)]:
            np.testing.assert_allclose(self.solve("water:8", *words.split()) / factor, plain,
                                       rtol=1e-6, atol=1e-6 if factor < 1 else 0)

    def test_models_and_residues_are_chosen(self):
        ion, other = pqr_text([(0, 0, 0, 1)]), pqr_text([(1, 2, 3, -1)]).replace("ION", "HOH")
        lattice = ["--origin", "-3,-3,-3", "--counts", "9,9,9"]
        alone = self.solve(self.write("ion.pqr", ion), *lattice)
        self.write("models.pqr", f"MODEL 1\n{other}ENDMDL\nMODEL 2\n{ion}ENDMDL\n")
        np.testing.assert_array_equal(self.solve("models.pqr", "--model", 2, *lattice), alone)
        self.assertIn("using model 1 of 2", self.cutcp("map", "models.pqr").stderr)
        self.write("wet.pqr", ion + other)
        dried = self.solve("wet.pqr", "--skip-residues", "hoh", *lattice)
        np.testing.assert_array_equal(dried, alone)

    def test_no_charges_give_zeros_and_a_warning(self):
        self.write("bare.pqr", pqr_text([(0, 0, 0, 0), (5, 5, 5, 0)]))
        self.assertIn("warning", self.cutcp("map", "bare.pqr", "--verify", "-o", "a.npy").stderr)
        self.assertFalse(np.load(self.folder / "a.npy").any())

    def test_a_map_of_excluded_points_and_an_unused_slice_get_warnings(self):
        self.write("ion.pqr", pqr_text([(0, 0, 0, 1)]))
        self.assertIn("--padding", self.cutcp("map", "ion.pqr", "--exclusion", 9).stderr)
        words = ["map", "ion.pqr", "--padding", 3, "--slice", "z=1", "-o"]
        self.assertIn("--slice has no effect", self.cutcp(*words, "a.dx").stderr)
        self.assertEqual(self.cutcp(*words, "a.PNG").stderr, "")

    def test_a_picture_alone_computes_only_what_it_shows(self):
        self.write("in.pqr", pqr_text([(0, 0, 0, 1), (3, 1, 2, -1)]))
        for command, output in (("map", "-o"), ("frames", "--mean")):
            words = (command, "in.pqr", "--kernel", "reference", "--origin=-4,-4,-4", "--slice",
                     "y=1.25", "--counts")
            self.cutcp(*words, "20,21,22", output, "part.png")
            self.cutcp(*words, "20,21,22", output, "whole.png",
                       "-o" if command == "map" else "--max", "whole.npy")
            self.assertEqual(self.read("part.png"), self.read("whole.png"))
            done = self.cutcp(*words, "30,100000,4001", output, "huge.png")
            self.assertRegex(done.stdout, r"\b10 . 1 . 1334\b")

    def test_odd_file_names(self):
        self.write("-a,b.pqr", pqr_text([(0, 0, 0, 1)]))
        self.cutcp("map", "-o", "x,y z.npy", "--", "-a,b.pqr")
        self.assertIn("x,y z.npy", self.files())


class Parboil(ProgramTest):
    def test_call_lines_and_file(self):
        self.cutcp("generate", "water:10", "-o", "w.pqr")
        text = self.cutcp("-i", "w.pqr", "-o", "out", "--").stdout
        self.assertRegex(text, r"^read \d+ atoms from file 'w.pqr'\n")
        self.assertRegex(text, r"\nIO        : \d+\.\d{6}\nKernel    : \d+\.\d{6}\n"
                         r"Copy      : \d+\.\d{6}\nCompute   : \d+\.\d{6}\n"
                         r"Timer Wall Time: \d+\.\d{6}\n$")
        self.cutcp("map", "w.pqr", "--cutoff", 12, "--no-periodic", "--padding", 0.5, "-o", "a.npy")
        values = np.load(self.folder / "a.npy")
        total, planes = read_dat(self.read("out"))
        self.assertEqual(total, np.float32(np.abs(values).sum(dtype=float)))
        np.testing.assert_array_equal(planes, [values[:, :, z].ravel("F") for z in (0, -1)])

    @needs_outside_data
    def test_small_data_set(self):
        folder = OUTSIDE_DATA / "parboil" / "small"
        self.cutcp("-i", folder / "watbox.sl40.pqr", "-o", "lattice.dat", "--")
        total, planes = read_dat(self.read("lattice.dat"))
        their_total, their_planes = read_dat((folder / "lattice.dat").read_bytes())
        np.testing.assert_allclose(total, their_total, rtol=1e-5)
        np.testing.assert_allclose(planes, their_planes, rtol=0, atol=2e-5)
