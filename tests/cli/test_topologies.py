"""The files that a simulation leaves. samples/box.top says which programs wrote them."""

import gzip
import itertools
import shutil

import numpy as np

from support import SOURCE, ProgramTest
from test_frames import cryst1

SAMPLES = SOURCE / "tests" / "formats" / "samples"
TOPOLOGIES = ("box.tpr", "box.psf", "box.prmtop", "box.mol2")
CHARGES = np.array([0.12, 0.03, 0.03, 0.03, -0.61, 0.4] + [-0.82, 0.41, 0.41] * 6
                   + [1] * 3 + [-1] * 3)
GRO = (SAMPLES / "box.gro").read_text().splitlines()[2:-1]
POSITIONS = 10 * np.array([line[20:].split() for line in GRO], float)
CELL = cryst1((12, 12.5, 13, 90, 90, 90))


def pdb_text(positions):
    return "".join(f"ATOM  {n + 1:5}  X   UNK  {n + 1:4}    {x:8.3f}{y:8.3f}{z:8.3f}\n"
                   for n, (x, y, z) in enumerate(positions))


def box_as_pqr(positions=POSITIONS):
    return "".join(f"ATOM {n + 1} {line[10:15]} {line[5:10]} {line[:5]} {x:.4f} {y:.4f} {z:.4f} "
                   f"{CHARGES[n]:.2f} 1.5\n"
                   for n, (line, (x, y, z)) in enumerate(zip(GRO, positions)))


def coulomb(point, without=()):
    """From all atoms but those with these numbers."""
    kept = ~np.isin(np.arange(1, 31), without)
    return (CHARGES[kept] / np.linalg.norm(POSITIONS[kept] - point, axis=1)).sum()


class Box(ProgramTest):
    def setUp(self):
        super().setUp()
        for path in SAMPLES.glob("box.*"):
            shutil.copy(path, self.folder)
        self.write("at.txt", "4 5 6\n")

    def table(self, *words):
        self.cutcp("points", *words, "-o", "out.npy")
        return np.load(self.folder / "out.npy")

    def at_point(self, *words):
        return self.table(*words, "--at", "at.txt", "--no-periodic")["potential"]

    def at_atoms(self, *words):
        return self.table(*words, "--no-periodic")["potential"]

    def close(self, actual, expected):
        np.testing.assert_allclose(actual, expected, atol=3e-6)


class Formats(Box):
    def test_each_topology_and_each_file_of_positions_give_the_same_sums(self):
        self.write("box.pqr", CELL + box_as_pqr())
        periodic = self.table("box.pqr", "--at", "at.txt", "--periodic")["potential"]
        for files in [*zip(TOPOLOGIES, ("box.gro", "box.pdb", "box.rst7", "box.gro")),
                      ("box.tpr",), ("box.mol2",)]:
            with self.subTest(files):
                for name in files:
                    (self.folder / f"{name}.gz").write_bytes(gzip.compress(self.read(name)))
                self.close(self.at_point(*files), [coulomb((4, 5, 6))])
                self.cutcp("map", *(f"{name}.gz" for name in files), "--periodic", "--origin",
                           "4,5,6", "--counts", "1,1,1", "--tolerance", "1e-5", "-o", "map.npy")
                self.close(np.load(self.folder / "map.npy").ravel(), periodic)

    def test_a_missing_half_is_named(self):
        for name in ("box.pdb", "box.gro", "box.rst7"):
            self.refuses("holds no charges", "map", name)
        for name in ("box.psf", "box.prmtop"):
            self.refuses("positions", "map", name)
        self.refuses("gmx grompp", "map", "box.top", "box.gro")
        self.write("none.mol2", self.read("box.mol2").decode().replace("USER_", "NO_"))
        self.refuses("obabel", "map", "none.mol2")

    def test_an_output_whose_name_was_forgotten_replaces_no_input(self):
        for name in ("a.rst", "a.ent", "a.top", "inpcrd"):
            self.refuses("extension of an input", "frames", "box.psf", "--profile",
                         self.write(name, "kept\n"), "box.gro")
            self.assertEqual(self.read(name), b"kept\n")

    def test_a_newer_tpr_is_refused(self):
        data = bytearray(self.read("box.tpr"))
        version = data.index(b"release") - 16
        self.assertEqual(int.from_bytes(data[version:version + 4], "big"), 138)
        data[version + 3] = 200
        (self.folder / "new.tpr").write_bytes(data)
        self.refuses("reads those of 2016 to 2026", "map", "new.tpr")

    def test_a_file_that_is_cut_short_is_an_error(self):
        for name in (*TOPOLOGIES, "box.gro", "box.rst7", "box.pdb"):
            cut = name.replace("box", "cut")
            (self.folder / cut).write_bytes(self.read(name)[:len(self.read(name)) // 4])
            files = (cut, "box.gro") if name in TOPOLOGIES else ("box.psf", cut)
            self.refuses(cut, "map", *files)

    def test_a_damaged_box_is_not_taken_for_none(self):
        tpr = self.read("box.tpr")
        edge = np.array(1.25, ">f4").tobytes()
        (self.folder / "flat.tpr").write_bytes(tpr.replace(edge, bytes(4), 1))
        self.refuses("the cell is damaged", "map", "flat.tpr")
        self.refuses("the cell is damaged", "map", "flat.tpr",
                     self.write("a.pdb", pdb_text(POSITIONS)))

    def test_a_position_that_is_out_of_range_is_an_error(self):
        self.write("far.mol2", self.read("box.mol2").decode().replace(" 2.0000", " 2.0e30", 1))
        self.refuses("atom 1", "map", "far.mol2")

    def test_a_cell_may_stand_before_or_after_its_model(self):
        model = f"MODEL\n{pdb_text(POSITIONS)}ENDMDL\n"
        larger = cryst1((15, 15, 15, 90, 90, 90))
        before, after = (
            self.table("box.psf", self.write("in.pdb", text), "--at", "at.txt", "--periodic")
            for text in (CELL + model + larger + model, model + CELL + model + larger))
        self.assertNotAlmostEqual(*before["potential"], 3)
        np.testing.assert_array_equal(before, after)


class BelongTogether(Box):
    def test_atoms_in_another_order_are_refused(self):
        self.write("other.pdb", CELL + pdb_text(np.roll(POSITIONS, 1, axis=0)))
        for name in (*TOPOLOGIES, self.write("box.pqr", box_as_pqr())):
            self.refuses("bonds are torn", "map", name, "other.pdb", "--periodic")

    def test_a_cell_like_a_needle_hides_no_torn_bond(self):
        needle = cryst1((0.01, 0.01, 9000, 90, 90, 90))
        self.write("thin.pdb", needle + pdb_text(POSITIONS * (1, 1, 300)))
        self.refuses("bonds are torn", "map", "box.psf", "thin.pdb")

    def test_molecules_that_the_cell_cuts_pass(self):
        wrapped = (POSITIONS - 2) % (12, 12.5, 13)
        whole, cut = (self.table("box.tpr", name, "--atoms", "all", "--periodic", "--leave-out",
                                 "bonded")["potential"]
                      for name in ("box.gro", self.write("cut.pdb", CELL + pdb_text(wrapped))))
        np.testing.assert_allclose(cut, whole, atol=2e-5)

    def test_drude_particles_virtual_sites_and_beads_pass(self):
        # Name, charge, mass and position. Each is bonded to the first.
        water = [("OH2", 1.7, 15.6, (0, 0, 0)), ("DOH2", -1.7, 0.4, (0.03, 0, 0)),
                 ("OM", -1.1, 0, (0, 0.24, 0)), ("H1", 0.55, 1.008, (0.757, 0.586, 0)),
                 ("H2", 0.55, 1.008, (-0.757, 0.586, 0))]
        beads = [("NC3", 1, 72, (0, 0, 0)), ("PO4", -1, 72, (4.7, 0, 0)), ("H1", 0, 72, (0, 9, 0))]
        for atoms in (water, beads):
            bonds = [f"1 {n + 1}\n" for n in range(1, len(atoms))]
            self.write("in.psf", f"PSF\n\n{len(atoms)} !NATOM\n" + "".join(
                f"{n + 1} A 1 RES {name} X {charge:.3f} {mass:.3f} 0\n"
                for n, (name, charge, mass, _) in enumerate(atoms)
            ) + f"\n{len(bonds)} !NBOND\n" + "".join(bonds))
            self.close(self.at_point("in.psf", self.write("in.pdb", pdb_text(a[3] for a in atoms))),
                       sum(a[1] / np.linalg.norm(np.subtract(a[3], (4, 5, 6))) for a in atoms))

    def test_nanometres_are_refused(self):
        self.refuses("in nm", "map", "box.psf", self.write("nm.pdb", pdb_text(POSITIONS / 10)))
        self.refuses("in nm", "map", self.write("nm.pqr", box_as_pqr(POSITIONS / 10)))

    def test_only_the_first_alternate_location_counts(self):
        lines = pdb_text(POSITIONS).splitlines(keepends=True)
        second = pdb_text(POSITIONS + 0.3).splitlines(keepends=True)[4]
        lines[4:5] = [line[:16] + mark + line[17:] for line, mark in zip((lines[4], second), "AB")]
        self.close(self.at_point("box.psf", self.write("two.pdb", "".join(lines))),
                   [coulomb((4, 5, 6))])

    def test_a_frame_at_a_join_counts_once_and_a_replica_counts_whole(self):
        def part(name, *shifts):
            return self.write(name, "".join(f"MODEL\n{pdb_text(POSITIONS + (0, 0, shift))}ENDMDL\n"
                                            for shift in shifts))

        first = part("a.pdb", 0, 0.1, 0.2)
        self.close(self.at_point("box.psf", first, part("b.pdb", 0.2, 0.3)),
                   [coulomb((4, 5, 6 - shift)) for shift in (0, 0.1, 0.2, 0.3)])
        self.assertEqual(len(self.at_point("box.psf", first, part("c.pdb", 0, 0.4))), 5)


class NamingAtoms(Box):
    def test_every_option_takes_numbers_names_and_kinds(self):
        ions = range(25, 31)
        for which in ("25-30", "na,CL", "ions"):
            self.close(self.at_point("box.tpr", "--skip-residues", which), coulomb((4, 5, 6), ions))
            self.close(self.at_point("box.tpr", "--leave-out", which), coulomb((4, 5, 6), ions))
            self.close(self.at_point("box.tpr", "--center", which),
                       coulomb(POSITIONS[24:].mean(axis=0) + (4, 5, 6)))
            self.close(self.at_atoms("box.tpr", "--atoms", which),
                       [coulomb(POSITIONS[n - 1], n) for n in ions])

    def test_bonded_leaves_out_the_atoms_within_two_bonds(self):
        left_out = {2: (1, 2, 3, 4, 5), 6: (1, 5, 6), 8: (7, 8, 9), 25: (25,)}
        for files in [*itertools.product(TOPOLOGIES, ["box.gro"]),
                      [self.write("box.pqr", box_as_pqr())]]:
            self.close(self.at_atoms(*files, "--atoms", "2,6,8,25", "--leave-out", "bonded"),
                       [coulomb(POSITIONS[n - 1], near) for n, near in left_out.items()])

    def test_a_region_is_left_out_at_its_own_atoms(self):
        self.close(self.at_atoms("box.tpr", "--atoms", "MOH", "--leave-out", "MOH,7-9"),
                   [coulomb(POSITIONS[n], range(1, 10)) for n in range(6)])

    def test_a_chain_letter_that_touches_is_no_part_of_a_name_or_number(self):
        # As GROMACS writes them. After the letters, it names chains by digits.
        labels = ("POP    1", "POP0   2", "POPA1004", "POPA2004")
        self.write("in.pqr", "".join(
            f"ATOM  {n + 1:5} C    {label} {4 * n:8.3f} {0:8.3f} {0:8.3f}   1.00   1.50\n"
            for n, label in enumerate(labels)))
        self.close(self.at_atoms("in.pqr", "--atoms", "POP", "--leave-out", "residue"),
                   np.array([11 / 6, 5 / 2, 5 / 2, 11 / 6]) / 4)
