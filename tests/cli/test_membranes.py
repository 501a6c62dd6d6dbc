"""--center, --fit and --profile."""

import numpy as np
from scipy.spatial.transform import Rotation

from support import ProgramTest, needs_mpi
from test_frames import VOLTS, cryst1, dcd_bytes, edges_of

# Of the two dipole layers below, in V: 4π times the dipole moment per area.
STEP = 4 * np.pi * 0.02 * 2 / 16 * VOLTS


def model(atoms, cell=None, names=None):
    """`atoms` has rows (x, y, z, charge)."""
    lines = "".join(f"ATOM {n + 1} X {names[n] if names else 'MEM'} {n + 1} "
                    f"{x:.4f} {y:.4f} {z:.4f} {charge:.4f} 1.5\n"
                    for n, (x, y, z, charge) in enumerate(atoms))
    return f"MODEL\n{cryst1(cell) if cell else ''}{lines}ENDMDL\n"


def two_layers(height, shift=0):
    """They lie 15 Å above and below the middle of the cell, before the shift."""
    z = (height / 2 + np.array([-16, -14, 14, 16]) + shift) % height
    return model([(1.125, 1.125, *atom) for atom in zip(z, [-0.02, 0.02, 0.02, -0.02])],
                 (4, 4, height, 90, 90, 90))


def random_charges(cell):
    atoms = np.random.default_rng(2).uniform([0, 0, 0, -1], 1, (20, 4))
    atoms[:, :3] = atoms[:, :3] @ edges_of(cell)
    atoms[:, 3] -= atoms[:, 3].mean()
    return atoms.round(4)


def smeared_profile(positions, atoms, axis, period, volume, smear):
    """The waves of Poisson's equation that run along the axis."""
    waves = 2 * np.pi / period * np.arange(1, 60)
    phases = np.cos((positions[:, None] - atoms[:, axis])[..., None] * waves)
    return 8 * np.pi / volume * atoms[:, 3] @ phases @ (np.exp(-(waves * smear)**2 / 2) / waves**2)


class MembraneTest(ProgramTest):
    def table(self, name):
        return np.loadtxt(self.folder / name, delimiter=",", skiprows=1, ndmin=2).T

    def profile(self, *words, **options):
        self.done = self.cutcp(*words, "--profile", "out.csv", **options)
        return self.table("out.csv")


class Center(MembraneTest):
    def check_sharp_steps(self, z, volts):
        inside, outside = volts[abs(z) <= 13], volts[abs(z) >= 17]
        self.assertLess(max(np.ptp(inside), np.ptp(outside)), 1e-4)
        self.assertAlmostEqual(inside[0] - outside[0], STEP, delta=1e-4)

    def positions(self, text, *words):
        """Those of all atoms in each frame, as the job has shifted them."""
        self.cutcp("points", self.write("in.pqr", text), "--atoms", "all", *words, "-o", "p.csv")
        return self.table("p.csv")[2:5].T.reshape(text.count("ENDMDL"), -1, 3)

    def test_layers_stay_sharp_while_the_cell_changes(self):
        self.write("in.pqr", "".join(map(two_layers, (60, 56, 64))))
        words = ["frames", "in.pqr"]
        self.check_sharp_steps(*self.profile(*words, "--center", "1-4"))
        self.assertIn("cell      4 × 4 × (56 to 64) Å, periodic\n", self.done.stdout)
        self.assertIn("11 × 11 × 123 points, 0.5 Å apart, from (-2.5, -2.5, -30.5)",
                      self.done.stdout)
        self.assertEqual(self.done.stderr, "")
        # In the second frame, the widest gap is the one between the layers.
        self.check_sharp_steps(*self.profile(*words, "--center", "mem", "--first", 2))
        z, blurred = self.profile(*words)
        self.assertGreater(np.ptp(blurred[abs(z - 30) <= 13]), STEP / 10)

    def test_layers_that_drift_through_a_face_follow_the_first_frame(self):
        self.write("in.pqr", "".join(map(two_layers, (60, 56, 64, 60, 58), (0, 27, 15, 30, -20))))
        self.check_sharp_steps(*self.profile("frames", "in.pqr",
                                             "--center", "MEM"))

    def check_joined(self, cell, molecules):
        edges = edges_of(cell)
        whole = molecules + np.random.default_rng(2).uniform(-40, 40, (len(molecules), 1, 3))
        wrapped = whole @ np.linalg.inv(edges) % 1 @ edges
        text = "".join(model(np.c_[frame, np.zeros(len(frame))], cell) for frame in wrapped)
        off = self.positions(text, "--periodic", "--center", "MEM") - whole
        turns = (off + whole.mean(1, keepdims=True)) @ np.linalg.inv(edges)
        np.testing.assert_allclose(turns, turns.round(), atol=1e-4)

    def test_a_molecule_is_joined_across_the_faces_of_a_slanted_cell(self):
        self.check_joined((30, 32, 34, 70, 80, 110),
                          np.random.default_rng(1).uniform(-6, 6, (6, 30, 3)))

    def test_a_molecule_that_leaves_no_gap_between_the_faces_of_a_dodecahedron(self):
        """The faces are 28 Å apart, and the images 40 Å."""
        random = np.random.default_rng(1)
        directions = random.normal(size=(6, 1500, 3))
        directions /= np.linalg.norm(directions, axis=2, keepdims=True)
        balls = directions * random.uniform(size=(6, 1500, 1))**(1 / 3)
        for radii in ([17] * 6, [9, 15, 17, 12, 16, 17]):
            self.check_joined((40, 40, 40, 60, 60, 90), balls * np.reshape(radii, (6, 1, 1)))

    def test_two_lobes_and_a_hollow_shell_in_a_dodecahedron(self):
        """Their centres hold no atom, and their far ends are nearer to an image of the centre."""
        random = np.random.default_rng(1)
        directions = random.normal(size=(8, 1500, 3))
        directions /= np.linalg.norm(directions, axis=2, keepdims=True)
        axes = directions[:, :1]
        lobes = np.concatenate([13 * directions[:, :90] + 25 * axes, 13 * directions[:, :90]
                                - 25 * axes, axes * np.linspace(-12, 12, 7)[:, None]], axis=1)
        for group in (lobes, 38 * directions):
            self.check_joined((90, 90, 90, 60, 60, 90), group)

    def test_a_fit_turns_a_cut_molecule_and_its_cell_back(self):
        random = np.random.default_rng(1)
        molecule = np.c_[random.uniform(-5, 5, (40, 3)), [1, -1] * 20]
        cell = (30, 32, 34, 70, 80, 110)
        edges = edges_of(cell)
        frames = [molecule[:, :3] @ Rotation.random(random_state=n).as_matrix() + n * 13
                  for n in range(5)]
        text = "".join(model(np.c_[frame @ np.linalg.inv(edges) % 1 @ edges, molecule[:, 3]], cell)
                       for frame in frames)
        self.positions(text, "--periodic")
        as_they_lie = self.table("p.csv")[5]
        fitted = self.positions(text, "--periodic", "--fit", "all", "--center", "all")
        np.testing.assert_allclose(self.table("p.csv")[5], as_they_lie, atol=2e-5)
        # An atom may still be given by an image of it, but those that were not wrapped agree.
        distances = np.linalg.norm(fitted - (frames[0] - frames[0].mean(0)), axis=2)
        self.assertTrue(((distances < 1e-3) | (distances > 29)).all())
        self.assertTrue((distances < 1e-3).any(axis=1).all())
        self.refuses("touch their own periodic images", "points", "water:8", "--atoms", 1, "--fit",
                     "all", "-o", "p.csv")

    def test_a_slab_stays_still_along_the_edges_that_it_fills(self):
        """One atom in 50 has strayed from the slab, so that no gap is left along z either."""
        random = np.random.default_rng(1)
        frames = random.uniform([0, 0, -10], [40, 40, 10], (4, 2000, 3))
        frames[:, ::50, 2] = np.linspace(-19.5, 19.5, 40)
        wrapped = (frames + np.array([[[0, 0, z]] for z in (3, 20, 38, 11)])) % 40
        text = "".join(model(np.c_[frame, np.zeros(2000)], (40, 40, 40, 90, 90, 90))
                       for frame in wrapped)
        off = self.positions(text, "--periodic", "--center", "MEM")[:, 1] - frames[:, 1]
        np.testing.assert_allclose(off[:, :2], -frames.mean(1)[:, :2], atol=1e-3)
        np.testing.assert_allclose((off[:, 2] + frames.mean(1)[:, 2] + 20) % 40, 20, atol=0.05)

    def test_numbers_count_skipped_atoms_and_names_add_to_them(self):
        atoms = np.array([(1, 0, 0, 1), (50, 0, 0, 1), (2, 4, 0, 1), (6, 2, 3, -1), (9, 9, 9, 1)])
        text = model(atoms, (10, 10, 10, 90, 90, 90), ["ALA", "HOH", "GLY", "1MA", "NA"])
        words = ["--skip-residues", "HOH", "--center", "1,3", "--center", "1ma", "--no-periodic"]
        # An open sum has no images, so it takes the plain mean.
        np.testing.assert_allclose(self.positions(text, *words)[0],
                                   atoms[[0, 2, 3, 4], :3] - (3, 2, 1))
        for command in (["map", "-o"], ["frames", "--mean"]):
            self.cutcp(*command, "a.npy", "in.pqr", *words, "--potential", "coulomb", "--origin",
                       "0,0,0", "--counts", "1,1,1")
            kept = atoms[[0, 2, 3, 4]]
            exact = (kept[:, 3] / np.linalg.norm(kept[:, :3] - (3, 2, 1), axis=1)).sum()
            self.assertAlmostEqual(np.load(self.folder / "a.npy").item(), exact, 5)

    def test_mistakes(self):
        words = ["map", self.write("in.pqr", two_layers(60)), "--periodic", "--center"]
        for cause, which in [("an atom in 3-5", "3-5"), ("the commonest are MEM", "POPC"),
                             ("not '0'", "0"), ("not ''", "1,,2"), ("3-2 names none", "3-2")]:
            self.refuses(cause, *words, which)
        self.assertEqual(self.files(), ["in.pqr"])
        self.assertIn("--center names 'CHOL'", self.cutcp(*words, "MEM,CHOL").stderr)
        self.assertEqual(self.cutcp("map", "water:8", "--center", "HOH").stderr, "")

    @needs_mpi
    def test_ranks_share_the_centring_the_profile_and_the_cells(self):
        self.write("in.pqr", "".join(map(two_layers, (60, 56, 64), (5, 27, 15))))
        for command in ("map", "frames"):
            self.check_sharp_steps(*self.profile(command, "in.pqr",
                                                 "--center", "MEM", ranks=3))
        self.assertIn("(56 to 64)", self.done.stdout)


class Profile(MembraneTest):
    def check_poisson(self, cell, axis, period, *words):
        atoms = random_charges(cell) + [0, 0, 0, 0.1]
        self.write("in.pqr", model(atoms, cell))
        volume = np.linalg.det(edges_of(cell))
        words = ["map", "in.pqr", "--units", "e/A", "--axis", "xyz"[axis], *words]
        positions, values = self.profile(*words, "--smear", 1)
        exact = smeared_profile(positions, atoms, axis, period, volume, 1)
        self.assertLess(np.linalg.norm(values - exact) / np.linalg.norm(exact), 2e-5)
        positions, values = self.profile(*words, "--dielectric", 2)
        u = (positions[:, None] - atoms[:, axis]) / period % 1
        exact = np.pi * period**2 / volume * (u * u - u + 1 / 6) @ atoms[:, 3]
        np.testing.assert_allclose(values, exact, atol=1e-9)
        self.assertTrue(self.read("out.csv").startswith(f"{'xyz'[axis]},potential\n".encode()))

    def test_is_exact_wherever_the_lattice_lies(self):
        cell = (10.3, 11.7, 12.2, 90, 90, 90)
        for axis in range(3):
            self.check_poisson(cell, axis, cell[axis])
        for lattice in ("--padding 23.3 --spacing 3", "--origin 103,-77,40 --counts 1,1,17"):
            self.check_poisson(cell, 2, 12.2, *lattice.split())

    def test_slanted_cells(self):
        cell = (10.3, 11.7, 12.2, 75, 80, 115)
        self.check_poisson(cell, 2, edges_of(cell)[2, 2])
        hexagonal = (10.3, 10.3, 12.2, 90, 90, 120)
        self.check_poisson(hexagonal, 1, edges_of(hexagonal)[1, 1])
        self.check_poisson(hexagonal, 0, 10.3 / 2)

    def test_is_the_mean_of_the_maps_planes(self):
        self.write("in.pqr", model(random_charges((8, 9, 10, 90, 90, 90)), (8, 9, 10, 90, 90, 90)))
        _, volts = self.profile("frames", "in.pqr", "--smear", 1, "--origin", "0,0,0", "--counts",
                                "16,18,20", "--mean", "mean.npy")
        np.testing.assert_allclose(volts / VOLTS, np.load(self.folder / "mean.npy").mean((0, 1)),
                                   atol=1e-5)
        self.assertIn("mean.npy, in e/Å\nwrote     out.csv, in V\n", self.done.stdout)

    def test_an_applied_field_adds_its_slope(self):
        self.write("in.pqr", two_layers(60))
        for command in ("map", "frames"):
            z, own = self.profile(command, "in.pqr")
            _, both = self.profile(command, "in.pqr", "--applied-field", 0.005)
            np.testing.assert_allclose(both - own, -0.005 * z, atol=1e-9)

    def test_needs_no_device(self):
        self.profile("frames", "water:8", env={"OCL_ICD_VENDORS": str(self.folder)})

    def test_what_has_no_profile_is_refused(self):
        cell = (10.3, 11.7, 12.2, 75, 80, 115)
        self.write("in.pqr", model(random_charges(cell), cell))
        self.write("open.pqr", model(random_charges(cell)))
        for cause, words in [("needs a cell", "open.pqr"),
                             ("cannot have --no-periodic", "in.pqr --no-periodic"),
                             ("not of short", "in.pqr --cutoff 9"),
                             ("not of screened", "in.pqr --potential screened"),
                             ("use an --axis that is normal", "in.pqr --axis x")]:
            for command in ("map", "frames"):
                self.refuses(cause, command, *words.split(), "--profile", "a.csv")
        self.refuses("only a --profile gets", "map", "in.pqr", "--applied-field", 1, "--profile",
                     "a.csv", "-o", "a.dx")
        self.assertEqual(self.files(), ["in.pqr", "open.pqr"])

    def test_files(self):
        self.write("in.pqr", two_layers(60) + two_layers(50))
        words = ["in.pqr", "--center", "MEM"]
        self.cutcp("frames", *words, "--every", 1, "--profile", "w.csv.gz", "--profile", "./w",
                   "--profile", "w.png", "--max", "max.png")
        self.assertTrue(self.read("w.0002.png").startswith(b"\x89PNG"))
        self.assertNotEqual(self.read("w.0001.png"), self.read("w.0002.png"))
        # A picture alone would compute only its own plane.
        second = self.cutcp("map", *words, "--model", 2, "--origin", "-2.5,-2.5,-30.5", "--counts",
                            "11,11,123", "-o", "slice.png", "--profile", "-").stdout
        for name in ("w.0002.csv.gz", "w.0002"):
            np.testing.assert_allclose(self.table(name).T, np.loadtxt(second.split()[1:],
                                                                      delimiter=","), atol=1e-7)
        self.assertIn("gets a CSV table", self.cutcp("frames", *words, "--profile", "a.dx").stderr)
        self.refuses("would replace", "map", *words, "--profile", "in.pqr")
        self.refuses("output twice", "frames", *words, "--profile", "a.png", "--mean", "a.png")
        self.refuses("--axis needs --profile", "map", *words, "--axis", "x")

    def test_a_forgotten_name_does_not_cost_a_trajectory(self):
        self.write("in.pqr", two_layers(60))
        for name in ("run1.dcd", "run2.dcd"):
            (self.folder / name).write_bytes(dcd_bytes(np.ones((1, 4, 3))))
        self.refuses(".dcd is the extension of an input", "frames", "in.pqr", "--profile",
                     "run1.dcd", "run2.dcd")
        self.assertEqual(self.read("run1.dcd"), self.read("run2.dcd"))
