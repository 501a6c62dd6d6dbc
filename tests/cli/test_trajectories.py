"""Inputs as other programs write them: read right, or refused with the cause."""

import shutil
import unittest

import numpy as np

from support import OUTSIDE_DATA, ProgramTest, needs_outside_data, pqr_text


class OtherFormats(ProgramTest):
    def test_are_named_with_the_way_to_use_them(self):
        pqr = self.write("in.pqr", pqr_text([(0, 0, 0, 1)]))
        for name, kind, way in (("a.psf", "PSF", "MDAnalysis"), ("A.PARM7", "prmtop", "MDAnalysis"),
                                ("prmtop", "prmtop", "MDAnalysis"), ("a.tpr", "TPR", "editconf"),
                                ("a.pdbqt.gz", "PDBQT", "MDAnalysis"), ("a.h5md", "H5MD", ".trr"),
                                ("a.xtc.gz", "XTC", "unpack")):
            self.write(name, "anything\n")
            for words in (("map", name), ("frames", pqr, name, "--mean", "mean.npy")):
                self.assertRegex(self.cutcp(*words, status=2).stderr,
                                 f"'{name}' is an? {kind} .*; .*{way}")


@needs_outside_data
class Cases(ProgramTest):
    def test_each_gives_its_value_or_is_refused(self):
        shutil.copytree(OUTSIDE_DATA / "cases", self.folder / "cases")
        self.folder /= "cases"
        self.folder.chmod(0o700)
        lines = self.read("expected.tsv").decode().splitlines()[1:]
        self.assertTrue(lines)
        for line in lines:
            with self.subTest(line):
                self.check(*line.split("\t"))

    def check(self, arguments, right):
        words = arguments.split()
        if "hdf5.nc" in words and "NetCDF-4: no" in self.cutcp("--version").stdout:
            self.skipTest("built without netCDF's library")
        command = [*words, "--origin", "2,2,2", "--counts", "1,1,1", "--kernel", "reference",
                   "--mean" if words[0] == "frames" else "-o", "out.npy"]
        if right == "exit 2":
            self.assertIn(words[-1], self.cutcp(*command, status=2).stderr)
        else:
            self.cutcp(*command)
            value = np.load(self.folder / "out.npy").item()
            self.assertAlmostEqual(value, float(right), delta=1e-6)


if __name__ == "__main__":
    unittest.main()
