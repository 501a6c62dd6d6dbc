"""Inputs as other programs write them: read right, or refused with the cause."""

from support import ProgramTest, pqr_text


class OtherFormats(ProgramTest):
    def test_are_named_with_the_way_to_use_them(self):
        pqr = self.write("in.pqr", pqr_text([(0, 0, 0, 1)]))
        for name, kind, way in (("a.psf", "PSF", "MDAnalysis"), ("A.PARM7", "prmtop", "MDAnalysis"),
                                ("prmtop", "prmtop", "MDAnalysis"), ("a.tpr", "TPR", "MDAnalysis"),
                                ("a.pdbqt.gz", "PDBQT", "MDAnalysis"), ("a.h5md", "H5MD", ".trr"),
                                ("a.xtc.gz", "XTC", "unpack")):
            self.write(name, "anything\n")
            for words in (("map", name), ("frames", pqr, name, "--mean", "mean.npy")):
                self.assertRegex(self.cutcp(*words, status=2).stderr,
                                 f"'{name}' is an? {kind} .*; .*{way}")
