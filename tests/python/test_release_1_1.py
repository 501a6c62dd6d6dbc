"""A program written against release 1.1: all its functions, classes, keywords and attributes.

It must pass on that release and on every later one, so add to it, but change nothing in it.
"""
import dataclasses
import pickle
import subprocess
import sys
import tempfile
import unittest
import warnings
from pathlib import Path

import MDAnalysis as mda
import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

import cutcp
from cutcp import (Device, DeviceError, Frame, FrameStatistics, InputError, Map, PointValues,
                   Solver, bench, devices, factor, potential_at, potential_map, read_pqr)
from cutcp.mdanalysis import PotentialAtPoints, PotentialMap

POSITIONS = [[0, 0, 0], [3, 0, 0], [0, 4, 0]]
CHARGES = [1, -0.5, -0.5]
ABOVE = {"origin": (0, 0, 4), "counts": (1, 2, 3), "spacing": 1}
DISTANCES = np.array([4, 5, 32**0.5])  # from the atoms to that lattice's first point
COULOMB = (CHARGES / DISTANCES).sum()
DEVICE = {"device": "cpu", "kernel": "auto", "precision": "single", "portable": False,
          "device_memory": 1 << 30}


def universe():
    u = mda.Universe.empty(3, 2, atom_resindex=[0, 0, 1])
    u.add_TopologyAttr("charges", CHARGES)
    return u.load_new(np.float32([POSITIONS] * 3), order="fac",
                      dimensions=np.array([9, 9, 9, 90, 90, 90.]))


class Release(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.enterContext(warnings.catch_warnings(action="ignore"))

    def test_version_and_command(self):
        printed = subprocess.check_output([sys.executable, "-m", "cutcp", "--version"], text=True)
        self.assertIn(cutcp.__version__, printed)

    def test_read_pqr(self):
        path = self.folder / "a.pqr"
        path.write_text("CRYST1    9.000    8.000    7.000  90.00  90.00  90.00\n" + "".join(
            f"MODEL\nATOM 1 NA NA 1 {x}.0 2.0 3.0 1.0 1.5\nATOM 2 O HOH 2 0.0 0.0 0.0 -0.8 1.5\n"
            "ENDMDL\n" for x in (1, 5)))
        for skipped in ("HOH,CL", ["HOH"]):
            frame = read_pqr(path=path, model=2, skip_residues=skipped)
            self.assertIsInstance(frame, Frame)
            self.assertEqual(frame._fields, ("positions", "charges", "cell"))
            for found, right in zip(frame, ([[5, 2, 3]], [1], np.diag([9, 8, 7]))):
                assert_array_equal(found, right)

    def test_potentials(self):
        for options, terms in [
                ({}, (1 - DISTANCES**2 / 144)**2),
                ({"potential": "short", "cutoff": 6, "exclusion": 2}, (1 - DISTANCES**2 / 36)**2),
                ({"potential": "coulomb", "tolerance": 1e-5, "cell": None}, 1),
                ({"potential": "screened", "ionic_strength": 1, "temperature": 298.15},
                 np.exp(-DISTANCES / 3.0428))]:
            m = potential_map(positions=POSITIONS, charges=CHARGES, out=None, **ABOVE, **DEVICE,
                              **options)
            assert_allclose(m.values[0, 0, 0], (terms * np.array(CHARGES) / DISTANCES).sum(), 1e-4)

    def test_lattices(self):
        m = potential_map(POSITIONS, CHARGES, spacing=1, padding=2)
        self.assertEqual((m.values.shape, list(m.origin), m.spacing), ((8, 9, 5), [-2] * 3, 1))
        self.assertEqual((m.quantity, m.description), ("potential", "short, cutoff 12 Angstrom"))
        assert_array_equal(m.coordinates(axis=2), [-2, -1, 0, 1, 2])
        for cell in ([9, 8, 7], [9, 8, 7, 90, 90, 90], np.diag([9, 8, 7])):
            self.assertEqual(potential_map(POSITIONS, CHARGES, cell=cell).values.shape,
                             (21, 19, 17))

    def test_solver_and_out(self):
        solver = Solver(**{**DEVICE, "kernel": "reference", "precision": "double"})
        out = Map(np.zeros((1, 1, 1), order="F"), np.array([0, 0, 4.]), 1)
        m = solver.potential_map(positions=POSITIONS, charges=CHARGES, out=out, potential="coulomb")
        self.assertIs(m.values, out.values)
        assert_allclose(m.values, COULOMB, 1e-12)
        values = solver.potential_at(points=[[0, 0, 4]], positions=POSITIONS, charges=CHARGES,
                                     atom_groups=None, point_groups=None)
        assert_allclose(values.potential, [COULOMB], 1e-12)

    def test_map(self):
        m = Map(values=np.ones((2, 3, 4)), origin=np.zeros(3), spacing=2, quantity="mean",
                description="mine")
        self.assertEqual([field.name for field in dataclasses.fields(m)][:5],
                         ["values", "origin", "spacing", "quantity", "description"])
        units = {"units": "kT/e", "temperature": 2 * 298.15, "dielectric": 4}
        pickle.loads(pickle.dumps(m)).write(path=self.folder / "a.npy", **units)
        assert_allclose(np.load(self.folder / "a.npy"), 560.4593 / 8, 1e-6)
        assert_allclose(m.to_grid(**units).grid, 560.4593 / 8, 1e-6)
        assert_allclose(factor(**units), 560.4593 / 8, 1e-6)
        assert_allclose([factor(name) for name in ("e/A", "e/Å", "V", "kcal/mol/e", "MV/cm")],
                        [1, 1, 14.399645, 332.06371, 1439.9645], 1e-6)

    def test_potential_at(self):
        values = potential_at(points=[[0, 0, 0]], positions=POSITIONS, charges=CHARGES,
                              atom_groups=[0, 0, 1], point_groups=[0], potential="coulomb",
                              **DEVICE)
        self.assertIsInstance(values, PointValues)
        self.assertEqual(values._fields, ("potential", "field"))
        self.assertEqual((values.potential.shape, values.field.shape), ((1,), (1, 3)))
        assert_allclose([*values.potential, *values.field[0]], [-1 / 8, 0, 1 / 32, 0], atol=1e-6)
        madelung = potential_at([[0, 0, 0]], [[0, 0, 0]], [1], cell=[2, 2, 2]).potential
        assert_allclose(madelung, -2.837297 / 2, 1e-4)

    def test_frame_statistics(self):
        statistics = FrameStatistics(statistics=["mean", "std", "min", "max", "fraction_above"],
                                     threshold=2 * COULOMB, potential="coulomb", **ABOVE, **DEVICE)
        statistics.add(positions=POSITIONS, charges=CHARGES, cell=[9, 9, 9])
        statistics.reset()
        for scale in (1, 3):
            statistics.add(POSITIONS, np.multiply(CHARGES, scale))
        self.assertEqual((statistics.frames, statistics.result().quantity), (2, "mean"))
        for name, right in [("mean", 2 * COULOMB), ("std", COULOMB), ("min", COULOMB),
                            ("max", 3 * COULOMB), ("fraction_above", 0.5), ("count", 2)]:
            assert_allclose(statistics.result(statistic=name).values[0, 0, 0], right, 1e-4)

    def test_errors(self):
        self.assertTrue(issubclass(InputError, ValueError))
        self.assertTrue(issubclass(DeviceError, RuntimeError))
        self.assertRaises(InputError, potential_map, POSITIONS, CHARGES, spacing=-1)
        self.assertRaises(TypeError, potential_map, POSITIONS, CHARGES, spacing=(1, 1, 1))
        self.assertRaises(TypeError, potential_map, POSITIONS, CHARGES, unknown=1)

    def test_devices_and_bench(self):
        device = devices()[0]
        self.assertIsInstance(device, Device)
        self.assertEqual(device._fields, ("number", "name", "type", "platform", "driver",
                                          "compute_units", "memory_bytes", "has_float64"))
        result, = bench(workload="water:10", repeats=3, sustain=None, spacing=1, periodic=True,
                        cutoff=4, device=device.number, kernel="classic")["results"]
        self.assertTrue(result["verified"])
        self.assertEqual(result["workload"]["counts"], [12] * 3)

    def test_potential_map_analysis(self):
        run = PotentialMap(atoms=universe().atoms, statistics=["mean", "fraction_above"],
                           periodic=False, threshold=0, verbose=False, potential="coulomb",
                           **ABOVE, **DEVICE).run(start=1)
        self.assertEqual(set(run.results), {"mean", "fraction_above", "count"})
        assert_allclose([run.results[name].values[0, 0, 0] for name in sorted(run.results)],
                        [2, 1, COULOMB], 1e-4)
        assert_array_equal(run.frames, [1, 2])
        z, profile = run.profile(axis="z")
        assert_array_equal(z, [4, 5, 6])
        assert_allclose(profile, run.results.mean.values.mean((0, 1)), 1e-6)

    def test_potential_at_points_analysis(self):
        u = universe()
        results = PotentialAtPoints(atoms=u.atoms, points=u.atoms[:1], leave_out="residue",
                                    periodic=False, verbose=False, **DEVICE).run().results
        self.assertEqual(set(results), {"potential", "field", "points"})
        assert_allclose(results.potential, [[-1 / 8]] * 3, 1e-5)
        assert_allclose(results.field, [[[0, 1 / 32, 0]]] * 3, atol=1e-6)
        assert_array_equal(results.points, np.zeros((3, 1, 3)))
        results = PotentialAtPoints(u.atoms, [[0, 0, 4]], periodic=True).run().results
        assert_allclose(results.potential[0],
                        potential_at([[0, 0, 4]], POSITIONS, CHARGES, cell=[9] * 3).potential, 1e-5)
