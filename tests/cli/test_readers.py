"""Other projects' readers find a known ion in our maps, on an off-origin lattice of three sizes."""

import gzip

import gridData
import mrcfile
import numpy as np
from ase.io.cube import read_cube
from support import ProgramTest, pqr_text

ION = np.array([12.3, -4.6, 31.1])
CHARGE = -2.0
ORIGIN = np.array([9.125, -9.5, 25.25])
COUNTS = (11, 14, 17)
SPACING = 0.7


class OutsideReaders(ProgramTest):
    def write_map(self, name):
        # The input's name goes into the headers.
        source = self.write('an "ion"\nobject 9.pqr', pqr_text([(*ION, CHARGE)]))
        self.cutcp("map", source, "-o", name, "--spacing", SPACING, "--cutoff", 12, "--units=e/A",
                   "--origin", ",".join(map(str, ORIGIN)), "--counts", ",".join(map(str, COUNTS)))
        return str(self.folder / name)

    def check(self, values, origin, spacing):
        """Holds the values to the formula, at the places where the reader puts them."""
        self.assertEqual(values.shape, COUNTS)
        np.testing.assert_allclose(origin, ORIGIN, atol=1e-5)
        points = np.asarray(origin) + np.moveaxis(np.indices(COUNTS), 0, -1) * np.asarray(spacing)
        r = np.linalg.norm(points - ION, axis=-1)
        expected = np.where(r < 1, 0, CHARGE * (1 - (r / 12) ** 2) ** 2 / r)
        self.assertTrue((r < 1).any() and r.max() < 12)
        np.testing.assert_allclose(values, expected, rtol=2e-5, atol=1e-6)

    def test_griddataformats(self):
        for name in ["a.dx", "a.dx.gz"]:
            grid = gridData.Grid(self.write_map(name))
            self.check(grid.grid, grid.origin, grid.delta)

    def test_mrcfile(self):
        path = self.write_map("a.mrc")
        self.assertTrue(mrcfile.validate(path))
        with mrcfile.open(path) as mrc:
            self.check(mrc.data.T, mrc.header.origin.item(), mrc.voxel_size.item())

    def test_numpy(self):
        self.check(np.load(self.write_map("a.npy")), ORIGIN, SPACING)

    def test_ase(self):
        for name, opener in [("a.cube", open), ("a.cube.gz", gzip.open)]:
            with opener(self.write_map(name), "rt") as file:
                cube = read_cube(file)
            np.testing.assert_allclose(cube["atoms"].positions, [ION], atol=1e-5)
            self.check(cube["data"], cube["origin"], cube["atoms"].cell.lengths() / COUNTS)
