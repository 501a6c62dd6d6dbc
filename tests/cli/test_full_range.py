"""The Coulomb and screened potentials through the program, against NumPy's own sums."""

import json

import numpy as np
from scipy.special import erf

from support import ProgramTest, needs_mpi, pqr_text

ATOMS = [(0.3, 0.1, 0.2, 1), (4.1, 3.3, 1.2, -0.5), (9.2, 1.4, 6.6, 0.25)]
CELL = "CRYST1   12.000   12.000   12.000  90.00  90.00  90.00 P 1           1\n"
LATTICE = ["--origin", "-3,-2,-1", "--counts", "30,20,18"]


def direct_sum(debye_length=np.inf):
    points = np.moveaxis(np.indices((30, 20, 18)), 0, -1) * 0.5 + (-3, -2, -1)
    r = np.linalg.norm(points[..., None, :] - np.array(ATOMS)[:, :3], axis=-1)
    return (np.array(ATOMS)[:, 3] * np.exp(-r / debye_length) / r).sum(axis=-1)


class FullRange(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("in.pqr", pqr_text(ATOMS))

    def assert_near(self, name, exact):
        error = np.linalg.norm(np.load(self.folder / name) - exact) / np.linalg.norm(exact)
        self.assertLess(error, 1e-4)

    def test_coulomb(self):
        done = self.cutcp("map", "in.pqr", "--potential", "coulomb", *LATTICE, "--verify",
                          "-o", "a.npy", "-o", "a.dx")
        self.assert_near("a.npy", direct_sum())
        self.assertIn("potential coulomb, tolerance 0.0001", done.stdout)
        self.assertIn(b"coulomb, tolerance 0.0001", self.read("a.dx")[:400])
        self.assertEqual(done.stderr, "")

    def test_screened_follows_salt_and_temperature(self):
        done = self.cutcp("frames", "in.pqr", "--potential", "screened", *LATTICE, "--verify",
                          "--ionic-strength", 0.25, "--temperature", 350, "--mean", "a.npy")
        self.assert_near("a.npy", direct_sum(3.0428 / 0.5 * np.sqrt(350 / 298.15)) / 78.54)
        self.assertEqual(done.stderr, "")

    def test_smeared_charges_in_maps_frames_and_points(self):
        points = np.moveaxis(np.indices((30, 20, 18)), 0, -1) * 0.5 + (-3, -2, -1)
        r = np.linalg.norm(points[..., None, :] - np.array(ATOMS)[:, :3], axis=-1)
        exact = (np.array(ATOMS)[:, 3] * erf(r / 2.83 / np.sqrt(2)) / r).sum(axis=-1)
        words = ["in.pqr", "--potential", "coulomb", "--smear", 2.83, "--verify"]
        self.assertIn("smear 2.83", self.cutcp("map", *words, *LATTICE, "-o", "a.npy").stdout)
        self.assert_near("a.npy", exact)
        self.cutcp("frames", *words, *LATTICE, "--mean", "b.npy")
        self.assert_near("b.npy", exact)
        self.cutcp("map", *words, *LATTICE, "--exclusion", 1, "-o", "c.npy")
        self.assert_near("c.npy", np.where(r.min(axis=-1) < 1, 0, exact))
        self.cutcp("points", *words, "--at", self.write("at.txt", "0 0 0\n"), "-o", "p.csv")
        table = np.genfromtxt(self.folder / "p.csv", delimiter=",", names=True)
        self.assertAlmostEqual(table["potential"], exact[6, 4, 2], 5)

    def test_a_periodic_map_has_a_mean_of_zero_and_notes_the_background(self):
        self.write("in.pqr", CELL + pqr_text(ATOMS))
        words = ["in.pqr", "--potential", "coulomb", "--periodic", "--exclusion", 0, "--verify",
                 "--origin", "0.05,0.35,0.45", "--counts", "24,24,24"]
        self.assertIn("net charge of 0.750 e", self.cutcp("map", *words, "-o", "a.npy").stderr)
        self.assertIn("uniform background", self.cutcp("frames", *words, "--mean", "b.npy").stderr)
        values = np.load(self.folder / "a.npy")
        self.assertLess(abs(values.mean()), 0.005 * values.std())
        self.assertEqual(self.read("a.npy"), self.read("b.npy"))

    @needs_mpi
    def test_ranks_change_no_bit(self):
        words = ["map", "water:20", "--padding", 22, "--no-periodic", "-o"]
        self.cutcp(*words, "one.npy")
        self.cutcp(*words, "three.npy", ranks=3)
        self.assertEqual(self.read("one.npy"), self.read("three.npy"))

    def test_bench_scores_by_time_and_ranks_each_potential_apart(self):
        words = ["bench", "water:12", "--repeats", 3, "--kernel", "auto", "--json"]
        table = self.cutcp(*words, "full.json", "--potential", "coulomb", "--periodic").stdout
        self.assertIn("L2 error", table)
        result, = json.loads(self.read("full.json"))["results"]
        self.assertEqual([result["settings"][key] for key in ("potential", "tolerance",
                                                              "periodic")],
                         ["coulomb", 1e-4, True])
        self.assertIsNone(result["pairs_per_second"])
        self.assertTrue(0 < result["verification"]["relative_l2_error"] < 1e-4)
        self.cutcp(*words, "short.json", "--no-limit", "--periodic")
        text = self.cutcp("compare", "short.json", "full.json", "--json", "both.json").stdout
        self.assertIn("coulomb potential", text)
        self.assertEqual(len(json.loads(self.read("both.json"))["sections"]), 2)

    def test_verify_takes_a_potential_that_cancels_to_less_than_its_rounding(self):
        self.write("weak.pqr", pqr_text([(-0.1, 0, 0, 1), (0, 0, 0, -2), (0.1, 0, 0, 1)]))
        self.write("at.txt", "300 0.3 0.2\n")
        lattice = ["--origin", "300,0,0", "--counts", "1,2,2"]
        for words in (["map", *lattice], ["frames", *lattice, "--mean", "a.npy"],
                      ["points", "--at", "at.txt", "-o", "a.csv"]):
            self.assertEqual(self.cutcp(*words, "weak.pqr", "--verify").stderr, "")

    def test_a_tuning_serves_only_its_potential(self):
        self.cutcp("tune", "water:8", "--potential", "coulomb", "--time", 0.01)
        stored, = (self.folder / ".cache" / "cutcp").iterdir()
        self.assertEqual(json.loads(stored.read_text())["key"]["tolerance"], 1e-4)
        self.assertIn("tuned:", self.cutcp("bench", "--smoke", "--potential", "coulomb").stdout)
        self.assertNotIn("tuned:", self.cutcp("bench", "--smoke").stdout)

    def test_options_that_do_not_apply_are_refused(self):
        for cause, words in [
            ("--cutoff does not apply", "coulomb --cutoff 12"),
            ("--tolerance does not apply", "short --tolerance 1e-3"),
            ("--ionic-strength does not apply", "coulomb --ionic-strength 0.1"),
            ("--ionic-strength above 0", "screened --ionic-strength 0"),
            ("--tolerance must be", "coulomb --tolerance 0.5"),
            ("--smear needs --potential coulomb", "screened --smear 2"),
            ("--smear needs --potential coulomb", "short --smear 2"),
            ("--smear must be from 0.5 to 10", "coulomb --smear 0"),
            ("needs --precision double", "coulomb --tolerance 1e-6"),
            ("one of short, coulomb, screened", "yukawa"),
        ]:
            with self.subTest(words):
                self.refuses(cause, "map", "in.pqr", "--potential", *words.split(), "-o", "a.npy")
        self.assertEqual(self.files(), ["in.pqr"])


class Cells(ProgramTest):
    """Atoms and cells that do not go together."""

    def setUp(self):
        super().setUp()
        self.cutcp("generate", "water:20", "-o", "water.pqr")
        lines = self.read("water.pqr").decode().splitlines()
        self.cell = next(line for line in lines if line.startswith("CRYST1")) + "\n"
        self.atoms = np.array([line.split()[-5:-1] for line in lines if line.startswith("ATOM")],
                              dtype=float)

    def errors(self, *models, options="", status=2):
        self.write("in.pqr", self.cell + "".join(f"MODEL\n{pqr_text(m)}ENDMDL\n" for m in models))
        command = ["map"] if len(models) == 1 else ["frames", "--mean", "mean.npy"]
        self.done = self.cutcp(*command, "in.pqr", "--spacing", 2, *options.split(), status=status)
        return self.done.stderr

    def test_a_fit_that_left_the_cell_behind_is_found_in_any_frame(self):
        turned = self.atoms.copy()
        turned[:, :2] = (turned[:, :2] - 10) @ np.array([[0.8, 0.6], [-0.6, 0.8]]) + 10
        self.assertEqual(self.errors(self.atoms, status=0), "")
        self.assertRegex(self.errors(turned), "overlaps a periodic image.* --no-periodic")
        self.assertEqual(self.errors(turned, options="--no-periodic", status=0), "")
        self.assertIn("overlaps a periodic image", self.errors(turned, options="--periodic"))
        self.assertRegex(self.errors(*[self.atoms] * 6, turned, self.atoms),
                         "^cutcp: error: frame 7: atom .* overlaps.*\n$")

    def test_a_workloads_own_clashes_are_no_sign(self):
        self.assertIn("periodic", self.cutcp("map", "water:100", "--spacing", 10).stdout)

    def test_molecules_cut_by_the_faces(self):
        wrapped = self.atoms.copy()
        wrapped[:, :3] = (wrapped[:, :3] + 1.5) % 20
        self.assertEqual(self.errors(wrapped, status=0), "")
        self.assertIn("Å, periodic", self.done.stdout)
        self.assertEqual(self.errors(self.atoms, options="--potential screened", status=0), "")
        self.assertIn("the boundaries are open", self.done.stdout)
        for options in ("--no-periodic", "--potential screened"):
            self.assertIn("cut in two; use --periodic", self.errors(wrapped, options=options))
            self.assertIn("frame 3: atoms",
                          self.errors(self.atoms, self.atoms, wrapped, self.atoms, options=options))
        self.cutcp("-i", "in.pqr", "--model", 3)

    def test_atoms_that_only_meet_across_a_face_are_no_cut_molecule(self):
        apart, meeting = ([(0.5, 9, 9, 1), (x, 9, 9, -1)] for x in (5, 19.5))
        self.errors(apart, meeting, options="--no-periodic --no-fit", status=0)
