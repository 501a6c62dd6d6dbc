import concurrent.futures
import gc
import math
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
import unittest
import warnings
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

import cutcp
from sums import coulomb, l2_error

WATER = cutcp.read_pqr("water:12")
ATOMS = WATER.positions, WATER.charges


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def command(self, *words):
        subprocess.run([sys.executable, "-m", "cutcp", *words, "-q"], cwd=self.folder, check=True)


class Maps(Case):
    def test_defaults_and_options_are_the_command_lines(self):
        for options, words in [
                ({}, "--no-periodic"),
                ({"cell": WATER.cell, "dielectric": 4}, "--dielectric 4"),
                ({"potential": "screened", "ionic_strength": 0.5, "spacing": 0.8, "padding": 3},
                 "--potential screened --ionic-strength 0.5 --spacing 0.8 --padding 3"),
                ({"cell": WATER.cell, "cutoff": 5}, "--periodic --cutoff 5"),
                ({"potential": "coulomb", "smear": 2}, "--no-periodic --smear 2"),
                ({"origin": (1, 2, 3), "counts": (4, 5, 6), "precision": "double"},
                 "--no-periodic --origin 1,2,3 --counts 4,5,6 --precision double")]:
            with self.subTest(words):
                self.command("map", "water:12", "-o", "out.npy", *words.split())
                assert_array_equal(cutcp.potential_map(*ATOMS, **options).values,
                                   np.load(self.folder / "out.npy"))

    def test_values_are_indexed_by_x_y_z(self):
        m = cutcp.potential_map(*ATOMS, potential="coulomb", origin=(14, 1, 2), counts=(3, 4, 5))
        points = m.origin + m.spacing * np.indices((3, 4, 5)).reshape(3, -1).T
        self.assertLess(l2_error(m.values.ravel(), coulomb(points, *ATOMS)[0]), 1e-4)

    def test_values_are_no_copy_and_outlive_map_and_solver(self):
        solver = cutcp.Solver()
        first = solver.potential_map(*ATOMS)
        values, before = first.values, first.values.copy()
        self.assertFalse(values.flags.owndata)
        self.assertIs(solver.potential_map(ATOMS[0], 2 * ATOMS[1], out=first).values, values)
        del solver, first
        gc.collect()
        assert_array_equal(values, 2 * before)

    def test_any_real_array_will_do(self):
        exact = cutcp.potential_map([[0, 0, 0], [3, 1, 2]], [1, -1]).values
        wide = np.array([[0, 3], [0, 1], [0, 2]], ">f4").T
        assert_array_equal(cutcp.potential_map(wide, np.int8([1, 9, -1])[::2]).values, exact)
        table = np.float32([[3, 1, 2, -1], [0, 0, 0, 1]])[::-1]
        table.flags.writeable = False
        assert_array_equal(cutcp.potential_map(table[:, :3], table[:, 3]).values, exact)
        packed = np.array([(0, (0, 0, 0), 1), (0, (3, 1, 2), -1)], "u1,3f8,f4")
        assert_array_equal(cutcp.potential_map(packed["f1"], packed["f2"]).values, exact)

    def test_a_new_map_takes_the_memory_only_of_one_that_was_dropped(self):
        solver = cutcp.Solver()
        kept = solver.potential_map(*ATOMS).values[1:]
        before = kept.copy()
        places = {solver.potential_map(ATOMS[0], -ATOMS[1]).values.ctypes.data for _ in range(9)}
        self.assertLessEqual(len(places), 2)  # A GPU's is pinned when it is first used again.
        assert_array_equal(kept, before)

    def test_maps_on_one_lattice_subtract(self):
        options = {"potential": "coulomb", "smear": 1}
        whole = cutcp.potential_map(*ATOMS, spacing=0.7, **options)
        before = whole.values.copy()
        rest = cutcp.potential_map(ATOMS[0][30:], ATOMS[1][30:], like=whole, **options)
        statistics = cutcp.FrameStatistics(like=whole, **options)
        statistics.add(ATOMS[0][:30], ATOMS[1][:30])
        assert_array_equal(whole.values, before)
        difference = whole - rest
        self.assertLess(l2_error(difference.values, statistics.result().values), 1e-3)
        assert_array_equal([*difference.origin, difference.spacing], [*whole.origin, 0.7])
        for other in (cutcp.Map(before, whole.origin + 0.1, 0.7), statistics.result("count"),
                      cutcp.Map(before, whole.origin, 1),
                      cutcp.Map(before[:1], whole.origin, 0.7)):
            with self.assertRaisesRegex(cutcp.InputError, "subtract"):
                whole - other

    def test_an_excluded_point_makes_no_false_difference(self):
        def difference(**options):
            whole = cutcp.potential_map(*ATOMS, **options)
            rest = cutcp.potential_map(ATOMS[0][3:], ATOMS[1][3:], like=whole, **options)
            first = cutcp.potential_map(ATOMS[0][:3], ATOMS[1][:3], like=whole, **options)
            return (whole - rest).values, np.where(whole.values == 0, 0, first.values)

        for options in ({}, {"exclusion": 1}, {"cutoff": 12, "exclusion": 0}):
            assert_allclose(*difference(**options), atol=1e-4)
        with self.assertRaisesRegex(cutcp.InputError, "`exclusion=0`"):
            difference(cutoff=12)

    def test_screened_is_in_water_and_cannot_be_divided_again(self):
        m = cutcp.potential_map([[0, 0, 0]], [1], potential="screened", temperature=310)
        self.assertAlmostEqual(m.values[20, 10, 10] * 78.54, math.exp(-5 / 8.01108) / 5, 6)
        (self.folder / "ion.pqr").write_text("ATOM 1 I ION 1 0.0 0.0 0.0 1.0 2.0")
        self.command("map", "ion.pqr", "--potential=screened", "--temperature=310", "-o", "a.mrc")
        m.write(self.folder / "b.mrc")
        self.assertEqual(*((self.folder / name).read_bytes()[1024:] for name in ("a.mrc", "b.mrc")))
        for call in (lambda: m.write(self.folder / "a.dx", dielectric=78.54),
                     lambda: m.to_grid(dielectric=78.54),
                     lambda: cutcp.factor("kT/e", dielectric=78.54)):
            self.assertRaisesRegex(TypeError, "dielectric", call)

    def test_writes_in_units_and_pickles(self):
        m = pickle.loads(pickle.dumps(cutcp.potential_map(*ATOMS)))
        m.write(self.folder / "Å.npy", units="V")
        assert_allclose(np.load(self.folder / "Å.npy"), m.values * 14.399645, rtol=1e-6)
        self.assertAlmostEqual(cutcp.factor("MV/cm"), 1439.9645, 3)

    def test_factors_of_potentials_and_fields(self):
        volts = 14.399645
        for units, potential, field in [("mV", 1000 * volts, 1000 * volts),
                                        ("kJ/mol/e", 96.485332 * volts, 96.485332 * volts),
                                        ("au", volts / 27.211386, volts / 51.422067)]:
            assert_allclose([cutcp.factor(units), cutcp.factor(units, field=True)],
                            [potential, field], rtol=1e-6)

    def test_statistics(self):
        lattice = {"origin": (13, 0, 0), "counts": (5, 6, 7), "cutoff": 12}
        frames = [(ATOMS[0] - shift, ATOMS[1]) for shift in (1, 2, 3)]
        maps = np.array([cutcp.potential_map(*frame, **lattice).values for frame in frames])
        statistics = cutcp.FrameStatistics(["std", "mean", "max"], fit=False, **lattice)
        statistics.add(*ATOMS)
        statistics.reset()
        for frame in frames:
            statistics.add(*frame)
        self.assertEqual(statistics.frames, 3)
        for name in ("mean", "std", "max"):
            assert_allclose(statistics.result(name).values, getattr(maps, name)(0), atol=1e-7)
        statistics.result("count").write(self.folder / "count.npy", units="V")
        assert_array_equal(np.load(self.folder / "count.npy"), 3)


class Points(Case):
    def test_potential_and_field(self):
        points = np.random.default_rng(1).uniform(-5, 17, (50, 3))
        for mine, exact in zip(cutcp.potential_at(points, *ATOMS), coulomb(points, *ATOMS)):
            self.assertLess(l2_error(mine, exact), 1e-5)

    def test_groups(self):
        molecules = np.arange(len(ATOMS[1])) // 3
        values = cutcp.potential_at(ATOMS[0][:1], *ATOMS, atom_groups=molecules, point_groups=[0])
        exact = coulomb(ATOMS[0][:1], ATOMS[0][3:], ATOMS[1][3:])
        assert_allclose(values.field, exact[1], atol=1e-6)

    def test_a_cell_in_each_form(self):
        for cell in ([2, 2, 2], [2, 2, 2, 90, 90, 90], 2 * np.eye(3)):
            with self.assertWarnsRegex(UserWarning, "net charge"):
                values = cutcp.potential_at([[0, 0, 0]], [[0, 0, 0]], [1], cell=cell)
            self.assertAlmostEqual(values.potential[0], -2.837297 / 2, 4)

    def test_the_values_have_the_shape_of_the_points(self):
        points = np.random.default_rng(1).uniform(-5, 17, (3, 4, 2, 3)).transpose(2, 0, 1, 3)
        groups = np.arange(24).reshape(2, 3, 4)
        options = {"atom_groups": np.arange(len(ATOMS[1])) // 3}
        flat = cutcp.potential_at(points.reshape(-1, 3), *ATOMS, point_groups=groups.ravel(),
                                  **options)
        values = cutcp.potential_at(points, *ATOMS, point_groups=groups, **options)
        assert_array_equal(values.potential, flat.potential.reshape(2, 3, 4), strict=True)
        assert_array_equal(values.field, flat.field.reshape(2, 3, 4, 3), strict=True)
        one = cutcp.potential_at(points[1, 0, 2], *ATOMS, point_groups=14, **options)
        self.assertEqual((one.potential.shape, one.field.shape), ((), (3,)))
        assert_allclose(one.field, values.field[1, 0, 2], atol=1e-6)
        with self.assertRaisesRegex(cutcp.InputError, "`point_groups` must have the shape"):
            cutcp.potential_at(points, *ATOMS, point_groups=groups.T, **options)

    def test_a_smeared_charge(self):
        values = cutcp.potential_at([[0, 0, 0], [0, 3, 0]], [[0, 0, 0]], [1], smear=2)
        assert_allclose(values.potential, [(2 * np.pi)**-0.5, math.erf(3 / 8**0.5) / 3], rtol=1e-5)

    def test_each_contribution_is_the_sum_over_its_own_atoms(self):
        molecules = np.arange(len(ATOMS[1])) // 3
        parts = np.arange(len(molecules)) % 5  # Each has a net charge.
        points = np.array([ATOMS[0][4], ATOMS[0][40], [30, -2, 5]])
        own = [1, -1, 7]
        for options in ({}, {"cell": [12, 13, 14, 80, 95, 105]}, {"cell": [12] * 3, "smear": 1},
                        {"cell": [12] * 3, "potential": "screened"}, {"potential": "short"}):
            with self.subTest(options), warnings.catch_warnings(action="ignore"):
                split = cutcp.contributions_at(points, *ATOMS, parts, atom_groups=molecules,
                                               point_groups=own, **options)
                exact = [cutcp.potential_at(points, ATOMS[0], ATOMS[1] * (parts == part),
                                            atom_groups=molecules, point_groups=own,
                                            kernel="reference", **options) for part in range(5)]
                for mine, right in zip(split, zip(*exact)):
                    self.assertLess(l2_error(mine, np.stack(right, axis=1)), 1e-5)

    def test_contributions_at_more_points_than_one_solve_takes(self):
        points = np.random.default_rng(1).uniform(-5, 17, (7000, 3))
        split = cutcp.contributions_at(points, *ATOMS, np.arange(len(ATOMS[1])) % 2)
        self.assertLess(l2_error(split.field.sum(1), coulomb(points, *ATOMS)[1]), 1e-5)

    def test_no_points(self):
        self.assertEqual(cutcp.potential_at(np.empty((0, 3)), *ATOMS).field.shape, (0, 3))


class Misuse(Case):
    def test_bad_arrays(self):
        positions, charges = ATOMS
        for words, bad in [("shape", (positions.T, charges)), ("shape", (positions, charges[1:])),
                           ("real numbers", (None, charges)),
                           ("real numbers", (positions * 1j, charges)),
                           ("masked", (positions, np.ma.masked_less(charges, 0))),
                           ("atom 1", (positions * np.nan, charges)),
                           ("atom 1", (positions, charges * np.inf))]:
            for call in (cutcp.potential_map,
                         lambda *atoms: cutcp.potential_map(*atoms, cell=WATER.cell),
                         lambda *atoms: cutcp.contributions_at([0, 0, 0], *atoms, [0] * 165),
                         cutcp.FrameStatistics().add,
                         lambda *atoms: cutcp.potential_at([[0, 0, 0]], *atoms)):
                with self.subTest(words), self.assertRaisesRegex(cutcp.InputError, words):
                    call(*bad)
        with self.assertRaisesRegex(cutcp.InputError, "point"):
            cutcp.potential_at([[np.nan, 0, 0]], *ATOMS)
        with self.assertRaisesRegex(cutcp.InputError, "group"):
            cutcp.potential_at([[0, 0, 0]], *ATOMS, atom_groups=[1], point_groups=[1])

    def test_bad_options(self):
        for words, options in [
                ("spacing", {"spacing": np.nan}), ("potential", {"potential": "long"}),
                ("does not apply", {"potential": "coulomb", "cutoff": 9}),
                ("cell", {"cell": np.zeros((3, 3))}), ("cell", {"cell": np.eye(3) * np.nan}),
                ("cell", {"cell": [1, 2]}), ("together", {"origin": (0, 0, 0)}),
                ("counts", {"origin": (0, 0, 0), "counts": (1, 0, 2**40)}),
                ("points", {"origin": (0, 0, 0), "counts": (10**6,) * 3}),
                ("no device", {"device": "abacus"}), ("device_memory", {"device_memory": -1})]:
            with self.subTest(words), self.assertRaisesRegex(cutcp.InputError, words):
                cutcp.potential_map(*ATOMS, **options)
        with self.assertRaisesRegex(TypeError, "no option `spaceing`"):
            cutcp.potential_map(*ATOMS, spaceing=1)

    def test_options_that_do_not_go_together(self):
        m = cutcp.potential_map(*ATOMS)
        for words, options in [("`smear` needs", {"smear": 2, "cutoff": 9}),
                               ("`smear` must", {"smear": 0, "potential": "coulomb"}),
                               ("`smear` must", {"smear": 11, "potential": "coulomb"}),
                               ("`like` has its own", {"like": m, "spacing": 1}),
                               ("`out` has its own", {"out": m, "like": m})]:
            with self.subTest(words), self.assertRaisesRegex(cutcp.InputError, words):
                cutcp.potential_map(*ATOMS, **options)
        for words, more in [("`parts` needs", {"parts": [0, 1]}),
                            ("`parts` needs", {"parts": np.arange(165) - 1}),
                            ("32 bits", {"parts": np.full(165, -2**40)}),
                            ("32 bits", {"parts": np.full(165, 0.5)})]:
            with self.subTest(words), self.assertRaisesRegex(cutcp.InputError, words):
                cutcp.contributions_at([0, 0, 0], *ATOMS, **more)

    def test_a_wrong_type_is_named(self):
        for name, value in [("out", np.zeros((2, 2, 2))), ("like", "a.dx"), ("spacing", (1, 1, 2)),
                            ("spacing", np.ones(3)), ("padding", [1, 2, 3]), ("cutoff", None),
                            ("potential", ["short"]), ("device", [0, 1]), ("portable", "no"),
                            ("device_memory", "2G"), ("cell", "cubic"), ("smear", (1, 2))]:
            with self.subTest(name), self.assertRaisesRegex(cutcp.InputError, f"^`{name}` must"):
                cutcp.potential_map(*ATOMS, **{name: value})
        for counts in (5, (2.5, 3, 4)):
            with self.assertRaisesRegex(TypeError, "^`counts` must"):
                cutcp.potential_map(*ATOMS, origin=(0, 0, 0), counts=counts)

    def test_maps_that_cannot_be_filled(self):
        read_only = np.zeros((2, 3, 4), np.float32, "F")
        read_only.flags.writeable = False
        for values in (read_only, np.zeros((2, 3, 4), np.float32), np.zeros((2, 3, 4), int, "F"),
                       np.zeros((2, 3, 4), np.float64, "F"), np.zeros(5, np.float32)):
            with self.subTest(values.dtype), self.assertRaises(cutcp.InputError):
                cutcp.potential_map(*ATOMS, out=cutcp.Map(values, np.zeros(3), 1))

    def test_files(self):
        path = self.folder / "models.pqr"
        path.write_bytes(b"MODEL 1\nATOM 1 I ION 1 1.0 2.0 3.0 1.0 2.0\nENDMDL\n" * 2)
        with self.assertWarnsRegex(UserWarning, "model"):
            assert_array_equal(cutcp.read_pqr(path).positions, [[1, 2, 3]])
        with self.assertRaisesRegex(cutcp.InputError, "absent"):
            cutcp.read_pqr(self.folder / os.fsdecode(b"absent\xff.pqr"))

    def test_threads_share_a_solver(self):
        exact = cutcp.potential_map(*ATOMS).values
        with concurrent.futures.ThreadPoolExecutor(4) as pool:
            maps = pool.map(lambda n: cutcp.potential_map(ATOMS[0], ATOMS[1] * 2**n), range(8))
        for n, m in enumerate(maps):
            assert_array_equal(m.values, exact * 2**n)

    def test_an_interrupt_stops_a_map_part_way(self):
        """The thread that sends it can run only if the solve has released the GIL."""
        positions, charges, _ = cutcp.read_pqr("water:60")
        values = np.full((120, 120, 2000), np.nan, np.float32, "F")

        def interrupt_once_begun():
            while np.isnan(values[0, 0, 0]):
                pass
            os.kill(os.getpid(), signal.SIGINT)

        self.addCleanup(signal.signal, signal.SIGINT,
                        signal.signal(signal.SIGINT, signal.default_int_handler))
        threading.Thread(target=interrupt_once_begun, daemon=True).start()
        with self.assertRaises(KeyboardInterrupt):
            cutcp.potential_map(positions, charges, device="cpu", cutoff=12,
                                out=cutcp.Map(values, np.zeros(3), 0.05))
        self.assertTrue(np.isnan(values[0, 0, -1]))
        self.assertTrue(np.isfinite(cutcp.potential_map(*ATOMS, device="cpu").values).all())


class Devices(Case):
    def test_bench_on_a_listed_device(self):
        device = cutcp.devices()[0]
        result, = cutcp.bench("water:10", device=device.number, kernel="classic",
                              repeats=3)["results"]
        self.assertTrue(result["verified"])
        self.assertEqual(result["device"]["full_name"], device.name)
        self.assertEqual(len(result["kernel_seconds"]["samples"]), 3)
