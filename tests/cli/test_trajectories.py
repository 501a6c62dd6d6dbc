"""Formats that cutcp does not read: refused, with a way to convert them."""

from support import ProgramTest, pqr_text


class OtherFormats(ProgramTest):
    def test_are_named_with_the_way_to_use_them(self):
        pqr = self.write("in.pqr", pqr_text([(0, 0, 0, 1)]))
        for name, kind, way in (("a.cif", "mmCIF", "pdb2pqr"), ("A.SDF", "SDF", "obabel"),
                                ("a.pdbqt.gz", "PDBQT", "MDAnalysis"), ("a.h5md", "H5MD", ".trr"),
                                ("a.xtc.gz", "packed", "unpack")):
            self.write(name, "anything\n")
            for words in (("map", name), ("frames", pqr, name, "--mean", "mean.npy")):
                self.assertRegex(self.cutcp(*words, status=2).stderr,
                                 f"'{name}' is (an? )?{kind}.*; .*{way}")
