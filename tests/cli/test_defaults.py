"""What a user gets who gives no options: the right number, or an error that names the cause."""

import itertools
import re

import gridData
import numpy as np
from scipy.spatial.transform import Rotation

from support import ProgramTest, pqr_text
from test_frames import cryst1, models_text

CUBE = cryst1((20, 20, 20, 90, 90, 90))
MADELUNG_NACL = 1.7475645946


def rock_salt(side):
    """Ions 2.82 Å apart."""
    return [(*(2.82 * n for n in place), (-1)**sum(place))
            for place in itertools.product(range(side), repeat=3)]


class Defaults(ProgramTest):
    def at(self, point, text, *words, command=("map", "-o")):
        """The map's value at one point."""
        self.done = self.cutcp(*command, "a.npy", self.write("in.pqr", text), "--origin", point,
                               "--counts", "1,1,1", *words)
        return np.load(self.folder / "a.npy").item()

    def mean_at(self, point, text, *words):
        return self.at(point, text, *words, command=("frames", "--mean"))


class Potentials(Defaults):
    def test_an_ion_has_its_coulomb_potential_out_to_5_angstroms_and_beyond(self):
        ion = pqr_text([(0, 0, 0, 1)])
        self.assertAlmostEqual(self.at("15,0,0", ion), 1 / 15)
        self.assertAlmostEqual(self.at("0.25,0,0", ion), 4, 5)
        self.assertAlmostEqual(self.at("5,0,0", ion, "--cutoff", 10), 0.2 * 0.75**2)
        self.cutcp("map", "in.pqr", "-o", "a.npy")
        self.assertEqual(np.load(self.folder / "a.npy").shape, (21, 21, 21))

    def test_screened_is_in_water_and_divides_once(self):
        self.write("in.pqr", pqr_text([(0, 0, 0, 1)]))
        for words in ([], ["--dielectric", 78.54, "--units", "kT/e"]):
            done = self.cutcp("map", "in.pqr", "--potential", "screened", "-o", "a.dx", *words)
            self.assertAlmostEqual(gridData.Grid(self.folder / "a.dx").grid[20, 10, 10], 0.75525, 5)
            self.assertIn("a.dx, in kT/e", done.stdout)

    def test_no_frame_is_left_out_of_a_mean(self):
        self.assertAlmostEqual(self.mean_at("5,0,0", models_text([[(0, 0, 0, 1)],
                                                                  [(4.2, 0, 0, 1)]])), 0.725, 6)

    def test_a_point_on_an_atom_has_the_potential_of_the_others(self):
        self.write("in.pqr", cryst1([2.82 * 8] * 3 + [90] * 3) + pqr_text(rock_salt(8)))
        for words in ([], ["--kernel", "tiled"], ["--kernel", "reference"]):
            self.cutcp("map", "in.pqr", "--origin", "0,0,0", "--counts", "40,40,40", "--spacing",
                       0.47, "-o", "a.npy", "--verify", *words)
            sites = np.load(self.folder / "a.npy")[::6, ::6, ::6]
            np.testing.assert_allclose(-sites * (-1)**np.indices(sites.shape).sum(0),
                                       MADELUNG_NACL / 2.82, rtol=1e-4)

    def test_a_point_beside_an_atom_keeps_the_tolerance(self):
        atoms = [(x + 0.003, y, z, q) for x, y, z, q in rock_salt(8)]
        self.write("in.pqr", cryst1([2.82 * 8] * 3 + [90] * 3) + pqr_text(atoms))
        self.cutcp("map", "in.pqr", "--origin", "0,0,0", "--counts", "40,40,40", "--spacing", 0.47,
                   "--tolerance", 1e-5, "--verify=all")

    def test_a_potential_that_all_but_cancels_keeps_the_tolerance_or_its_floor(self):
        self.write("in.pqr", cryst1((28.2, 28.2, 80, 90, 90, 90)) + pqr_text(rock_salt(10)))
        plane = ["in.pqr", "--origin", "0,0,30.38", "--counts", "57,57,1"]
        self.cutcp("map", *plane, "--kernel", "reference", "-o", "exact.npy")
        for command in (["map", "-o"], ["frames", "--mean"]):
            self.cutcp(*command, "a.npy", *plane)
            error = np.load(self.folder / "a.npy") - np.load(self.folder / "exact.npy")
            self.assertLess(np.sqrt(np.mean(error**2)), 1e-7)
        for words in (["map", *plane, "--smear", 2],
                      ["points", "in.pqr", "--atoms=all", "-o", "-"]):
            self.assertNotIn("warning", self.cutcp(*words, "--verify").stderr)

    def test_headers_name_no_folder_but_those_that_tell_inputs_apart(self):
        for run in ("first", "second"):
            (self.folder / "secret" / run).mkdir(parents=True)
            self.write(f"secret/{run}/in.pqr", pqr_text([(0, 0, 0, 1)]))
        inputs = sorted(self.folder.glob("secret/*/in.pqr"))
        self.cutcp("map", inputs[0], "-o", "one.dx")
        self.cutcp("frames", *inputs, "--mean", "two.dx")
        self.assertIn(b"# from in.pqr\n", self.read("one.dx"))
        self.assertIn(b"# from first/in.pqr second/in.pqr\n", self.read("two.dx"))
        self.cutcp("bench", "--smoke", "--dump", self.folder / "secret" / "dump",
                   "--json", "a.json")
        self.assertNotIn(b"secret", self.read("a.json"))


class Boundaries(Defaults):
    def test_a_cell_that_the_atoms_do_not_fill_is_asked_about(self):
        text = CUBE + pqr_text([(1, 10, 10, 1), (10, 10, 10, -1)])
        self.refuses("use --periodic to sum over the images, or --no-periodic", "map",
                     self.write("in.pqr", text))
        self.assertAlmostEqual(self.at("18,10,10", text, "--periodic"), 0.18980, 4)
        self.assertAlmostEqual(self.at("18,10,10", text, "--no-periodic"), 1 / 17 - 1 / 8)
        self.refuses("either --periodic or", "map", "in.pqr", "--periodic", "--no-periodic")

    def test_a_cut_molecule_is_periodic(self):
        text = CUBE + pqr_text([(19.5, 10, 10, -0.5), (0.5, 10, 10, 0.5)])
        self.assertEqual(self.at("15,10,10", text), self.at("15,10,10", text, "--periodic"))

    def test_a_part_of_a_crystal_is_open(self):
        text = CUBE.replace("P 1 ", "P -1") + pqr_text([(19.5, 0, 0, -1), (0.5, 0, 0, 1)])
        self.assertAlmostEqual(self.at("2.5,0,0", text), 1 / 2 - 1 / 17)
        self.assertIn("space group is not P 1", self.done.stdout)
        self.refuses("symmetry copies are missing", "map", "in.pqr", "--periodic")

    def test_a_damaged_cell_is_not_taken_for_none(self):
        text = "CRYST1 20 20\n" + pqr_text([(0, 0, 0, 1)])
        self.assertIn("the cell is damaged",
                      self.cutcp("map", self.write("in.pqr", text), status=2).stderr)
        self.assertAlmostEqual(self.at("5,0,0", text, "--no-periodic"), 0.2)


class Motion(Defaults):
    def test_a_dipole_that_tumbles(self):
        text = models_text([[(-x, 0, 0, -1), (x, 0, 0, 1)] for x in (1, -1)])
        self.refuses("use --fit", "frames", self.write("in.pqr", text), "--mean", "a.npy")
        self.assertAlmostEqual(self.mean_at("4,0,0", text, "--fit", "1-2"), 1 / 3 - 1 / 5, 6)
        self.assertAlmostEqual(self.mean_at("4,0,0", text, "--no-fit"), 0, 6)

    def test_a_solvent_that_diffuses_neither_stops_a_run_nor_hides_a_tumbling_solute(self):
        random = np.random.default_rng(1)
        turns = np.arange(30) * 0.5
        helix = np.c_[2.5 * np.cos(turns), 2.5 * np.sin(turns), 0.4 * turns - 3]
        solvent = 3 * (np.indices((9, 9, 9)).reshape(3, -1).T - 4)
        solvent = solvent[np.linalg.norm(solvent, axis=1) > 7]

        def text(angle):
            turned = helix @ Rotation.from_euler("x", angle, degrees=True).as_matrix()
            frames = [np.r_[helix, solvent], np.r_[turned, random.permutation(solvent)]]
            return models_text([np.c_[frame, np.full(len(frame), 0.01)] for frame in frames])

        self.mean_at("0,0,20", text(5))
        self.refuses("turned or drifted", "frames", self.write("in.pqr", text(90)),
                     "--mean", "a.npy")

    def test_files_that_were_joined_are_no_frames(self):
        self.write("in.pqr", "ATOM 1 NA NA 1 0.0 0.0 0.0 1.0 1.5\nEND\n"
                             "ATOM 2 CL CL 2 3.0 0.0 0.0 -1.0 1.5\nEND\n")
        for words in (["map"], ["frames", "--mean", "a.npy"],
                      ["points", "--atoms=1", "-o", "a.csv"]):
            self.refuses("two files are joined", *words, "in.pqr")
        frames = re.sub("MODEL\n|MDL", "", models_text([[(0, 0, 0, 1)], [(1, 0, 0, 1)]]))
        self.assertAlmostEqual(self.mean_at("5,0,0", frames), 0.225)
