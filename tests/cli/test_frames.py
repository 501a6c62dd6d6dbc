"""`cutcp frames`, and --periodic for it and for `cutcp map`."""

import itertools
import struct
import unittest

import numpy as np

from support import TWO_DEVICES, ProgramTest, needs_mpi, pqr_text

COUNTS = (13, 11, 15)
SPACING = 0.5
CUTOFF = 5
LATTICE = ["--origin", "0,0,0", "--counts", ",".join(map(str, COUNTS)), "--cutoff", CUTOFF]
STATISTICS = ("mean", "std", "min", "max", "fraction-above", "count")
THRESHOLD = 0.05
VOLTS = 14.399645
# Each map's bound is 5e-6 of its terms' absolute sum, which stays under 4 here, plus 1e-6.
BOUND = 2.1e-5


def all_outputs(threshold=THRESHOLD, units="e/A"):
    words = [word for name in STATISTICS for word in (f"--{name}", f"{name}.npy")]
    return [*words, "--threshold", threshold, "--units", units]


def make_frames(count, atoms=10):
    """Frames of rows (x, y, z, charge) that jitter, with the digits that a PQR file keeps."""
    random = np.random.default_rng(1)
    home = random.uniform([0, 0, 0, -1], [6, 5, 7, 1], (atoms, 4))
    return (home + random.uniform(-0.4, 0.4, (count, atoms, 4)) * [1, 1, 1, 0]).round(4)


def cryst1(cell):
    return "CRYST1{:9.3f}{:9.3f}{:9.3f}{:7.2f}{:7.2f}{:7.2f} P 1           1\n".format(*cell)


def models_text(frames, cells=None):
    heads = map(cryst1, cells) if cells else itertools.repeat("")
    return "".join(f"{head}MODEL\n{pqr_text(frame)}ENDMDL\n" for head, frame in zip(heads, frames))


def dcd_bytes(frames, cells=None):
    def record(data):
        return struct.pack("<i", len(data)) + data + struct.pack("<i", len(data))

    control = [len(frames), 0, 1, len(frames), *[0] * 6, cells is not None, *[0] * 8, 24]
    records = [b"CORD" + struct.pack("<20i", *control), struct.pack("<i80s", 1, b"test".ljust(80)),
               struct.pack("<i", len(frames[0]))]
    for index, frame in enumerate(frames):
        if cells:
            a, b, c, alpha, beta, gamma = cells[index]
            records.append(struct.pack("<6d", a, gamma, b, beta, alpha, c))
        records += [frame[:, axis].astype("<f4").tobytes() for axis in range(3)]
    return b"".join(map(record, records))


def edges_of(cell):
    """The rows are the edges: the first along x, the second in the xy plane."""
    alpha, beta, gamma = np.cos(np.radians(cell[3:]))
    cosines = [[1, gamma, beta], [gamma, 1, alpha], [beta, alpha, 1]]
    return np.linalg.cholesky(np.outer(cell[:3], cell[:3]) * cosines)


def supercell(frame, cell):
    shifts = np.array(list(itertools.product(range(-3, 4), repeat=3))) @ edges_of(cell)
    return np.concatenate([frame + [*shift, 0] for shift in shifts])


def potential(frame):
    """The map by its definition, masked where it is excluded."""
    points = np.moveaxis(np.indices(COUNTS), 0, -1) * SPACING
    near = frame[(np.abs(frame[:, :3] - 3.5) < 3.5 + CUTOFF).all(axis=1)]
    r = np.linalg.norm(points[..., None, :] - near[:, :3], axis=-1)
    terms = near[:, 3] * np.maximum(1 - (r / CUTOFF) ** 2, 0) ** 2 / r
    return np.ma.array(terms.sum(axis=-1), mask=(r < 1).any(axis=-1))


def statistics_of(maps):
    stack = np.ma.stack(maps)
    values = (stack.mean(0), stack.std(0), stack.min(0), stack.max(0), (stack > THRESHOLD).mean(0),
              stack.count(0))
    return {name: np.ma.filled(value, 0) for name, value in zip(STATISTICS, values)}


class FramesTest(ProgramTest):
    def load(self, name):
        return np.load(self.folder / name)

    def frames(self, *words, **options):
        return self.cutcp("frames", *words, *LATTICE, *all_outputs(), **options)

    def check(self, frames, suffix="", bound=BOUND):
        self.check_maps([potential(frame) for frame in frames], suffix, bound)

    def check_maps(self, maps, suffix="", bound=BOUND):
        for name, expected in statistics_of(maps).items():
            np.testing.assert_allclose(
                self.load(f"{name}{suffix}.npy"), expected, rtol=0, atol=bound, err_msg=name)

    def write_dcd(self, name, data):
        (self.folder / name).write_bytes(data)
        return name


class Statistics(FramesTest):
    def test_match_numpy_over_separate_maps(self):
        frames = make_frames(4)
        self.write("in.pqr", models_text(frames))
        maps = []
        for model, frame in enumerate(frames, 1):
            self.cutcp("map", "in.pqr", "--model", model, *LATTICE, "-o", "map.npy")
            maps.append(np.ma.array(self.load("map.npy"), float, mask=potential(frame).mask))
        done = self.frames("in.pqr", "--verify")
        self.check_maps(maps, bound=5e-7)
        self.assertEqual(set(self.load("count.npy").flat), {0, 1, 2, 3, 4})
        self.assertRegex(done.stdout, r"frames +4, at .* per second")
        self.assertIn("verified", done.stdout)
        self.assertEqual(done.stderr, "")

    def test_headers_record_what_shaped_the_values(self):
        self.write("in.pqr", cryst1((7, 6, 8, 90, 90, 90)) + models_text(make_frames(3)))
        self.cutcp("frames", "in.pqr", "--periodic", "--first", 2, "--skip-residues", "HOH",
                   "--units", "kT/e", "--temperature", 310, "--dielectric", 4, "--threshold", 1,
                   "--fraction-above", "a.dx", "--kernel", "reference")
        header = self.read("a.dx").decode()
        self.assertIn("above 1 kT/e at 310 K\n# coulomb, dielectric 4,", header)
        self.assertIn(", periodic\n# with --first 2 --skip-residues HOH\n", header)

    def test_on_the_host(self):
        frames = make_frames(3)
        self.frames("-", "--kernel", "reference", stdin=models_text(frames))
        self.check(frames)

    def test_in_double_precision(self):
        frames = make_frames(5)
        self.frames(self.write("in.pqr", models_text(frames)), "--precision", "double")
        self.assertEqual(self.load("std.npy").dtype, np.float64)
        self.check(frames, bound=4e-10)

    def test_units_scale_potentials_and_the_threshold_only(self):
        frames = make_frames(4)
        factor = VOLTS / 2
        self.cutcp("frames", self.write("in.pqr", models_text(frames)), *LATTICE,
                   "--dielectric", 2, *all_outputs(THRESHOLD * factor, "V"))
        for name, expected in statistics_of([potential(frame) for frame in frames]).items():
            scale = 1 if name in ("fraction-above", "count") else factor
            np.testing.assert_allclose(self.load(f"{name}.npy") / scale, expected, 0, BOUND)

    def test_of_a_workload_are_its_map(self):
        self.cutcp("map", "water:10", "-o", "map.npy")
        done = self.cutcp("frames", "water:10", "--mean", "mean.npy", "--max", "max.npy", "--quiet")
        self.assertEqual(done.stdout, "")
        np.testing.assert_array_equal(self.load("mean.npy"), self.load("map.npy"))
        np.testing.assert_array_equal(self.load("max.npy"), self.load("map.npy"))

    def test_do_not_depend_on_slabs_or_devices(self):
        self.write("in.pqr", models_text(make_frames(3) * [8, 8, 6, 1]))
        lattice = ["--origin", "0,0,0", "--counts", "100,100,90"]
        results = []
        for words, env in (([], {}), (["--device-memory", "30M"], {}),
                           (["--device", "all"], TWO_DEVICES)):
            self.cutcp("frames", "in.pqr", *lattice, *all_outputs(), *words, env=env)
            results.append([self.read(f"{name}.npy") for name in STATISTICS])
        self.assertTrue(results[0] == results[1] == results[2])

    def test_of_a_dcd(self):
        frames = make_frames(5)
        self.write("in.pqr", pqr_text(frames[0]))
        self.frames("in.pqr", self.write_dcd("a.dcd", dcd_bytes(frames[1:3])),
                    self.write_dcd("b.dcd", dcd_bytes(frames[3:])))
        self.check(frames[1:])


class Selection(FramesTest):
    def test_counts_from_one_over_all_files(self):
        frames = make_frames(10)
        self.frames(self.write("a.pqr", models_text(frames[:4])),
                    self.write("b.pqr", models_text(frames[4:]) + "ATOM damaged\n"),
                    "--first", 2, "--last", 8, "--step", 3)
        self.check(frames[[1, 4, 7]])

    def test_the_first_selected_frame_gives_the_lattice(self):
        frames = [[(0, 0, 0, 1), (x, 1, 1, -1)] for x in (9, 3, 2)]
        self.cutcp("frames", self.write("in.pqr", models_text(frames)), "--first", 2,
                   "--mean", "mean.npy", "--kernel", "reference")
        self.assertEqual(self.load("mean.npy").shape, (27, 23, 23))

    def test_windows_start_afresh_and_the_last_may_be_short(self):
        frames = make_frames(7)
        done = self.frames(self.write("in.pqr", models_text(frames)), "--every", 3)
        for window in range(3):
            self.check(frames[3 * window:3 * window + 3], f".{window + 1:04}")
        self.assertEqual(len(self.files()), 1 + 3 * len(STATISTICS))
        self.assertIn("the last window, number 3, has only 1 of 3 frames", done.stderr)

    def test_full_windows_leave_no_empty_one(self):
        done = self.cutcp("frames", self.write("in.pqr", models_text(make_frames(4))), "--every", 2,
                          "--min", "a.b.dx.gz", "--kernel", "reference")
        self.assertEqual(self.files(), ["a.b.0001.dx.gz", "a.b.0002.dx.gz", "in.pqr"])
        self.assertEqual(done.stderr, "")

    def test_warns_of_a_last_frame_that_is_not_there(self):
        done = self.frames(self.write("in.pqr", models_text(make_frames(2))), "--last", 5)
        self.assertIn("--last 5 is past the last frame, which is 2", done.stderr)


class Periodic(FramesTest):
    CELLS = [(7, 6, 8, 90, 90, 90), (7.5, 8, 7, 80, 100, 65), (8, 7, 7.5, 70, 105, 95)]

    def test_a_map_is_that_of_a_supercell_wherever_the_atoms_are(self):
        frame = make_frames(1)[0]
        steps = np.random.default_rng(2).integers(-3, 4, (len(frame), 3))
        for cell in self.CELLS[:2]:
            expected = potential(supercell(frame, cell)).filled(0)
            for moves in (0 * steps, steps):
                moved = frame + np.pad(moves @ edges_of(cell), ((0, 0), (0, 1)))
                lines = "".join("ATOM 1 X ION 1 {:.9f} {:.9f} {:.9f} {} 1.5\n".format(*atom)
                                for atom in moved)
                self.cutcp("map", self.write("in.pqr", cryst1(cell) + lines), "--periodic",
                           *LATTICE, "-o", "map.npy")
                np.testing.assert_allclose(self.load("map.npy"), expected, rtol=0, atol=BOUND)

    def test_each_model_has_its_own_cell(self):
        frames = make_frames(3)
        self.frames(self.write("in.pqr", models_text(frames, self.CELLS)), "--periodic", "--verify")
        self.check(map(supercell, frames, self.CELLS))

    def test_each_step_of_a_dcd_has_its_own_cell(self):
        frames = make_frames(3)
        self.frames(self.write("in.pqr", pqr_text(frames[0])),
                    self.write_dcd("in.dcd", dcd_bytes(frames, self.CELLS)), "--periodic")
        self.check(map(supercell, frames, self.CELLS))

    def test_the_lattice_covers_the_first_cell_and_nothing_drifts(self):
        frames = make_frames(2) + np.array([[[0, 0, 0, 0]], [[70, 0, 0, 0]]])
        self.write("in.pqr", models_text(frames, self.CELLS[:2]))
        done = self.cutcp("frames", "in.pqr", "--periodic", "--padding", 0, "--mean", "mean.npy",
                          "--cutoff", 5, "--kernel", "reference")
        self.assertEqual(self.load("mean.npy").shape, (15, 13, 17))
        self.assertEqual(done.stderr, "")

    def test_the_cell_of_the_pqr_does_not_replace_a_damaged_one(self):
        frames, good = make_frames(2), self.CELLS[0]
        self.write("in.pqr", cryst1(good) + pqr_text(frames[0]))
        flat, impossible, zero = (7, 6, 0, 90, 90, 90), (8, 8, 8, 170, 170, 170), (0,) * 6
        for cells, number in [([good, flat], 2), ([good, impossible], 2), ([good, zero], 2),
                              ([flat, good], 1), ([impossible, good], 1)]:
            self.write_dcd("in.dcd", dcd_bytes(frames, cells))
            done = self.cutcp("frames", "in.pqr", "in.dcd", "--periodic", "--mean", "mean.npy",
                              status=2)
            self.assertIn(f"frame {number}: a periodic sum needs a cell", done.stderr)

    def test_skipped_frames_do_not_bring_back_the_cell_of_the_pqr(self):
        frames, good = make_frames(2), self.CELLS[0]
        self.write("in.pqr", cryst1(good) + pqr_text(frames[0]))
        self.write_dcd("in.dcd", dcd_bytes(frames, [good, (0,) * 6]))
        self.refuses("frame 2: a periodic sum needs a cell", "frames", "in.pqr", "in.dcd",
                     "--periodic", "--first", 2, "--mean", "mean.npy")

    def test_needs_a_cell(self):
        frames = make_frames(2)
        self.write("none.pqr", models_text(frames[:1]))
        self.write("zero.pqr", models_text(frames, [self.CELLS[0], (0, 0, 0, 90, 90, 90)]))
        self.refuses("a periodic sum needs a cell", "map", "none.pqr", "--periodic")
        for name, frame in (("none.pqr", 1), ("zero.pqr", 2)):
            self.refuses(f"frame {frame}: a periodic sum needs a cell", "frames", name,
                         "--periodic", "--cutoff", 5, "--mean", "mean.npy")
        self.assertEqual(self.files(), ["none.pqr", "zero.pqr"])


def drifting_text():
    """The molecule is off the lattice from frame 2 on."""
    return models_text(make_frames(1)[0] + [x, 0, 0, 0] for x in (0, 30, 30, 40))


class Trouble(FramesTest):
    def test_a_lattice_that_misses_the_molecule_gets_a_warning(self):
        self.write("in.pqr", models_text(make_frames(2)))
        for words in (["frames", "--mean", "a.npy"], ["map", "--kernel", "reference"]):
            for origin, warnings in (("50,0,0", 1), ("12,0,0", 0)):
                done = self.cutcp(*words, "in.pqr", "--origin", origin, "--counts", "3,3,3",
                                  "--cutoff", 12)
                self.assertEqual(done.stderr.count("--origin"), warnings, done.stderr)

    def test_drift_stops_the_run_unless_it_is_fitted_or_wanted(self):
        self.write("in.pqr", drifting_text())
        self.assertRegex(self.frames("in.pqr", status=2).stderr,
                         r"frame 2: .* drifted by 30.0 Å.* --fit .* --no-fit")
        self.assertEqual(self.files(), ["in.pqr"])
        frame = make_frames(1)[0]
        self.assertEqual(self.frames("in.pqr", "--fit", "all").stderr, "")
        self.check([frame] * 4)
        self.assertEqual(self.frames("in.pqr", "--no-fit").stderr, "")
        self.check(frame + [x, 0, 0, 0] for x in (0, 30, 30, 40))

    def test_a_damaged_frame_is_named_and_earlier_windows_stay(self):
        frames = make_frames(4)
        not_a_number = frames[3] * [np.nan, 1, 1, 1]
        for last in (models_text([frames[3][1:]]), models_text([not_a_number]),
                     models_text(frames[3:])[:-25]):
            self.write("in.pqr", models_text(frames[:3]) + last)
            self.refuses("frame 4: ", "frames", "in.pqr", *LATTICE, *all_outputs(), "--every", 2)
            self.check(frames[:2], ".0001")
            self.assertEqual(len(self.files()), 1 + len(STATISTICS))

    def test_a_truncated_dcd_leaves_an_older_output(self):
        frames = make_frames(3)
        done = self.cutcp("frames", self.write("in.pqr", pqr_text(frames[0])),
                          self.write_dcd("in.dcd", dcd_bytes(frames)[:-20]),
                          "--mean", self.write("mean.dx", "older"), status=2)
        self.assertIn("error: frame 3: in.dcd: the file is cut short", done.stderr)
        self.assertEqual(self.read("mean.dx"), b"older")

    def test_bad_usage(self):
        self.write("in.pqr", models_text(make_frames(2)))
        mean = ["--mean", "mean.dx"]
        for cause, words in (
                ("at least one input", mean),
                ("nothing to write", ["in.pqr"]),
                ("given together", ["in.pqr", "--fraction-above", "above.dx"]),
                ("given together", ["in.pqr", *mean, "--threshold", 1]),
                ("needs --units", ["in.pqr", "--fraction-above", "above.dx", "--threshold", 1]),
                ("either --fit or --no-fit", ["in.pqr", *mean, "--fit", "all", "--no-fit"]),
                ("--first takes a whole number from 1", ["in.pqr", *mean, "--first", 0]),
                ("--step takes", ["in.pqr", *mean, "--step", 0]),
                ("--every takes", ["in.pqr", *mean, "--every", 0]),
                ("--last 1 is before --first 2", ["in.pqr", *mean, "--first", 2, "--last", 1]),
                ("--first 3 is past the last frame, which is 2", ["in.pqr", *mean, "--first", 3]),
                ("no file can follow", ["water:10", "in.pqr", *mean]),
                ("the statistics need", ["in.pqr", *mean, "--device-memory", "1K"]),
                # Outputs are checked before any input is opened.
                ("output twice", ["absent.pqr", *mean, "--max", "./mean.dx"]),
                ("cannot tell the format", ["absent.pqr", "--mean", "mean", "--every", 2]),
                ("no/max.dx", ["absent.pqr", *mean, "--max", "no/max.dx"])):
            with self.subTest(cause):
                self.refuses(cause, "frames", *words)
        self.assertEqual(self.files(), ["in.pqr"])


@needs_mpi
class Ranks(FramesTest):
    def test_merge_their_frames_in_each_window(self):
        frames = make_frames(12)
        self.write("in.pqr", models_text(frames))
        for ranks in (1, 2, 3):
            with self.subTest(ranks=ranks):
                done = self.frames("in.pqr", "--first", 2, "--step", 2, "--every", 5, "--verify",
                                   ranks=ranks)
                self.check(frames[1:10:2], ".0001")
                self.check(frames[11:], ".0002")
                self.assertEqual(done.stdout.count("6, at"), 1)
                for output in self.folder.glob("*.npy"):
                    output.unlink()

    def test_any_rank_stops_a_molecule_that_drifts(self):
        done = self.frames(self.write("in.pqr", drifting_text()), "--last", 2, ranks=2, status=2)
        self.assertIn("rank 1: frame 2: the molecule has turned or drifted", done.stderr)

    def test_end_the_job_over_one_damaged_frame(self):
        frames = make_frames(4)
        self.write("in.pqr", models_text([*frames[:3], frames[3][1:]]))
        done = self.frames("in.pqr", "--every", 3, ranks=2, status=2)
        self.assertIn("rank 1: frame 4: ", done.stderr)
        self.check(frames[:3], ".0001")
        self.assertEqual(len(self.files()), 1 + len(STATISTICS))

    def test_refuse_standard_input(self):
        self.assertIn("standard input", self.frames("-", ranks=2, status=2).stderr)


if __name__ == "__main__":
    unittest.main()
