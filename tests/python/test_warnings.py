"""Python gets the program's checks, and its warnings once each."""
import struct
import tempfile
import unittest
import warnings
from pathlib import Path

import MDAnalysis as mda
import numpy as np
from numpy.testing import assert_allclose

import cutcp
from cutcp.mdanalysis import PotentialAtPoints, PotentialMap, turn_charmm_atoms
from universes import universe, warnings_of

POSITIONS, CHARGES, CELL = cutcp.read_pqr("water:20")
TURNED = (POSITIONS - 10) @ [[0.8, 0.6, 0], [-0.6, 0.8, 0], [0, 0, 1]] + 10
WRAPPED = (POSITIONS + 1.5) % 20
DIMENSIONS = np.array([20, 20, 20, 90, 90, 90.])


def charmm_dcd(positions, shape):
    """One frame, whose cell is the lower half of a symmetric matrix."""
    records = [b"CORD" + struct.pack("<9if10i", 1, 0, 1, 1, *[0] * 5, 1, 1, *[0] * 8, 36),
               struct.pack("<i80s", 1, b"*"), struct.pack("<i", len(positions)),
               shape[np.tril_indices(3)].astype("<f8").tobytes(),
               *(column.astype("<f4").tobytes() for column in np.transpose(positions))]
    return b"".join(struct.pack("<i", len(data)) + data + struct.pack("<i", len(data))
                    for data in records)


class Case(unittest.TestCase):
    def check(self, call, *patterns):
        result, messages = warnings_of(call)
        self.assertEqual(len(messages), len(patterns), messages)
        for message, pattern in zip(messages, patterns):
            self.assertRegex(message, pattern)
        return result

    def refused(self, call, pattern):
        with self.assertRaisesRegex(cutcp.InputError, pattern):
            warnings_of(call)


class Arrays(Case):
    def test_each_single_call_is_checked_afresh(self):
        calls = [lambda *atoms: cutcp.potential_map(*atoms, cell=CELL, potential="coulomb",
                                                    spacing=4),
                 lambda *atoms: cutcp.potential_at([1, 2, 3], *atoms, cell=CELL),
                 lambda *atoms: cutcp.contributions_at([1, 2, 3], *atoms, [0] * len(CHARGES),
                                                       cell=CELL)]
        for call in calls:
            for positions in (POSITIONS, WRAPPED):
                self.check(lambda: call(positions, CHARGES))
                self.refused(lambda: call(TURNED, CHARGES), "^atom .* overlaps a periodic image")
                self.check(lambda: call(positions, CHARGES + 0.01), "net charge of 7.500 e")
            self.check(lambda: call(POSITIONS, 0 * CHARGES), "all charges are zero")

    def test_a_map_that_is_zero_everywhere(self):
        far = {"origin": (100, 0, 0), "counts": (40, 40, 40), "cutoff": 12}
        m = self.check(lambda: cutcp.potential_map(POSITIONS, CHARGES, **far), "zero everywhere")
        self.check(lambda: cutcp.potential_map(POSITIONS, CHARGES, out=m, cutoff=12),
                   "zero everywhere")
        self.check(lambda: cutcp.potential_map([[100.5, -11.995, 0]], [1], out=m, cutoff=12))
        self.assertEqual(np.count_nonzero(m.values), 1)

    def test_statistics_give_each_kind_once(self):
        def add(frames, cell=None, **options):
            statistics = cutcp.FrameStatistics(spacing=4, **options)
            for positions in frames:
                statistics.add(positions, CHARGES + 0.01, cell)
            return statistics

        self.check(lambda: add([POSITIONS] * 3, CELL), "net charge")
        self.refused(lambda: add([*[POSITIONS] * 4, TURNED], CELL), "^frame 4: atom .* overlaps")
        self.check(lambda: add([POSITIONS] * 2, origin=(90, 0, 0), counts=(2, 2, 2), cutoff=12),
                   "no atom of the first frame")
        self.refused(lambda: add([POSITIONS], CELL, cutoff=9).profile(), "not of short")
        self.refused(lambda: add([POSITIONS]).profile(), "needs a periodic sum")
        self.refused(lambda: add([POSITIONS]).add(POSITIONS, CHARGES, CELL), "all frames have")

        moving = [POSITIONS, TURNED + 3]
        self.refused(lambda: add(moving), "^frame 1: the molecule has turned.*`fit=False`")
        still = add(moving[:1]).result().values
        for fit in (True, [0, 30, 90, 300]):
            assert_allclose(add(moving, fit=fit).result().values, still, atol=1e-4)
        self.assertGreater(abs(add(moving, fit=False).result().values - still).max(), 0.1)

    def test_a_warning_that_is_an_error_leaves_the_solver_usable(self):
        solver = cutcp.Solver()
        with warnings.catch_warnings(action="error"), self.assertRaises(UserWarning):
            solver.potential_at([1, 0, 0], [[0, 0, 0]], [1], cell=CELL)
        assert_allclose(solver.potential_at([2, 0, 0], [[0, 0, 0]], [1]).potential, 0.5, 1e-6)


class Analyses(Case):
    def test_each_kind_once_in_each_run(self):
        for make in (lambda u, **options: PotentialMap(u.atoms, spacing=4, padding=4, **options),
                     lambda u, **options: PotentialAtPoints(u.atoms, u.atoms[:1], **options)):
            cut = universe([POSITIONS] * 2 + [WRAPPED] * 3, CHARGES, DIMENSIONS)
            charged = make(universe([POSITIONS] * 5, CHARGES + 0.01, DIMENSIONS))
            turned = make(universe([POSITIONS] * 4 + [TURNED], CHARGES, DIMENSIONS))
            for parts in (1, 3):
                self.check(lambda: make(cut).run(n_parts=parts))
                self.check(lambda: charged.run(n_parts=parts), "net charge")
                self.refused(lambda: turned.run(n_parts=parts), "^frame 4: .* overlaps")
                for options in ({"periodic": False}, {"potential": "screened"}):
                    self.refused(lambda: make(cut, **options).run(n_parts=parts),
                                 "^frame 2: .* bonded across")
            alone = universe([POSITIONS], CHARGES, DIMENSIONS * [3, 3, 3, 1, 1, 1])
            self.refused(make(alone).run, "do not touch.*`periodic=False`")
            self.check(make(alone, periodic=False).run)

    def test_a_placeholder_for_a_cell_is_no_sign(self):
        u = universe([POSITIONS], CHARGES, np.array([1, 1, 1, 90, 90, 90.]))
        self.check(lambda: PotentialAtPoints(u.atoms, u.atoms[:1]).run())

    def test_charmms_slanted_cell_is_read_as_charmm_means_it(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.enterContext(warnings.catch_warnings(action="ignore"))
        positions, charges = [[1, 2, 3], [9, -4, 6], [0, 5, 0]], [1, -1, 0]
        octahedron = 20 * (np.eye(3) * 6 - 1) / 27**0.5
        for name, shape in (("slanted.dcd", octahedron), ("cube.dcd", 20 * np.eye(3))):
            (folder / name).write_bytes(charmm_dcd(positions, shape))

        def potential(files, *transformations, **options):
            u = universe([positions], charges).load_new(files)
            if transformations:
                u.trajectory.add_transformations(*transformations)
            return PotentialAtPoints(u.atoms, u.atoms[:1], **options).run().results.potential

        slanted, cube = str(folder / "slanted.dcd"), str(folder / "cube.dcd")
        exact, in_cube = (cutcp.potential_at(positions[0], positions, charges, cell=cell).potential
                          for cell in (octahedron, [20, 20, 20]))
        for transformations in ([], [turn_charmm_atoms]):
            assert_allclose(self.check(lambda: potential(slanted, *transformations, periodic=True)),
                            exact, rtol=1e-5)
        assert_allclose(potential([cube, slanted], periodic=True), [[in_cube], [exact]], rtol=1e-5)

        u = universe([positions], charges, mda.lib.mdamath.triclinic_box(*octahedron))
        u.atoms.write(folder / "angles.dcd", frames="all")
        turned = cutcp.potential_at(positions[0], positions, charges, cell=u.dimensions).potential
        self.assertGreater(abs(turned / exact - 1), 5e-4)
        assert_allclose(potential(str(folder / "angles.dcd"), periodic=True), turned, rtol=1e-5)
