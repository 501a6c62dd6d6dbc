"""Checks that cutcp reads each topology and restart file of MDAnalysisTests as MDAnalysis does.

scripts/check-trajectories.sh runs it, with the package cutcp on the path.
"""

import bz2
import pathlib
import re
import sys
import tarfile
import tempfile
import warnings

import cutcp
import MDAnalysis
import MDAnalysisTests
import numpy as np

DATA = pathlib.Path(MDAnalysisTests.__file__).parent / "data"
TOPOLOGIES = (".tpr", ".psf", ".prmtop", ".parm7", ".top", ".mol2")
POSITIONS = (".pdb", ".gro", ".inpcrd", ".rst7", ".restrt", ".ncrst")
# What cutcp means to refuse. Anything else that MDAnalysis reads must be read.
REFUSALS = re.compile("reads those of 2016|has no partial charges")
# These files try every kind of interaction. To cutcp, a spring that excludes no pair is no bond.
SPRINGS = {frozenset((n, n + 1)) for n in (5, 7, 9, 11)}
WITH_SPRINGS = ("dummy_", "extra-interactions")


def files(suffixes, folder):
    """Those with bzip2's compression, which cutcp does not read, are unpacked into the folder."""
    for path in sorted(DATA.rglob("*")):
        if not set(path.suffixes) & set(suffixes) or path.name.startswith("."):
            continue
        if tarfile.is_tarfile(path):
            continue
        if path.suffix == ".bz2":
            unpacked = folder / path.stem
            unpacked.write_bytes(bz2.decompress(path.read_bytes()))
            path = unpacked
        yield path


def universe_of(path):
    """None for the files that are damaged on purpose."""
    try:
        return MDAnalysis.Universe(path, to_guess=())
    except (ValueError, OSError, NotImplementedError, IndexError, EOFError, TypeError):
        return None


def compare_topology(path, universe, _):
    ours, atoms = cutcp.Topology(path), universe.atoms
    np.testing.assert_allclose(ours.charges, atoms.charges, atol=2e-7, rtol=2e-7)
    assert ours.names == list(atoms.names), "names"
    # In mol2, a residue's number follows its name.
    number = r"\d*" if ".mol2" in path.suffixes else ""
    assert all(re.fullmatch(re.escape(ours.residue_names[residue]) + number, name)
               for residue, name in set(zip(ours.residues, atoms.resnames))), "residues' names"
    # MDAnalysis joins the residues of one number and name, however far apart they are listed.
    assert len(set(zip(ours.residues, atoms.resindices))) == len(ours.residue_names), "residues"
    bonds = {frozenset(bond) for bond in ours.bonds.tolist()}
    theirs = set(map(frozenset, atoms.bonds.indices.tolist() if hasattr(atoms, "bonds") else ()))
    if path.name.startswith(WITH_SPRINGS):
        theirs -= SPRINGS
    # cutcp also ties each virtual site of a TPR to the atom that carries it.
    assert bonds >= theirs if path.suffix == ".tpr" else bonds == theirs, "bonds"


def compare_positions(path, universe, folder):
    atoms = universe.atoms
    if any(getattr(atoms, "altLocs", ())):
        labels = np.array(list(zip(atoms.resindices, atoms.names)))
        is_first = np.isin(atoms.indices, np.unique(labels, axis=0, return_index=True)[1])
        atoms = atoms[is_first | (atoms.altLocs == "")]
    count = len(atoms)
    psf = folder / "neutral.psf"
    psf.write_text(f"PSF\n\n0 !NTITLE\n\n{count} !NATOM\n" + "".join(
        f"{n + 1} A {n + 1} UNK X X 0.0 1.0 0\n" for n in range(count)) + "\n0 !NBOND\n")
    frames = 0
    for ours, theirs in zip(cutcp.read_frames(psf, path), universe.trajectory):
        np.testing.assert_allclose(ours.positions, atoms.positions, atol=1e-4, rtol=1e-6)
        if ours.cell is not None:
            np.testing.assert_allclose(ours.cell, theirs.triclinic_dimensions, atol=2e-3)
        frames += 1
    assert frames == len(universe.trajectory), "frames"


def main():
    warnings.simplefilter("ignore")
    counts = {"agree": 0, "refused": 0, "differ": 0}
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        for suffixes, compare in ((TOPOLOGIES, compare_topology), (POSITIONS, compare_positions)):
            for path in files(suffixes, folder):
                if (universe := universe_of(path)) is None:
                    continue
                try:
                    compare(path, universe, folder)
                    counts["agree"] += 1
                except (AssertionError, cutcp.InputError) as error:
                    kind = "refused" if REFUSALS.search(str(error)) else "differ"
                    counts[kind] += 1
                    print(kind, path.name, " ".join(str(error).split())[:250])
    print(counts)
    return counts["differ"] > 0 or counts["agree"] < 100


if __name__ == "__main__":
    sys.exit(main())
