"""Checks that cutcp reads the files that MDAnalysis and MDTraj write as those libraries do.

    other_readers.py DUMP_FRAMES     runs the check with that program; scripts/check-trajectories.sh
    other_readers.py --samples       writes samples/water.* again
"""

import itertools
import pathlib
import subprocess
import sys
import tempfile
import warnings

import MDAnalysis
import mdtraj
import netCDF4
import numpy as np
from MDAnalysis.lib.mdamath import triclinic_vectors

EXTENSIONS = ("dcd", "xtc", "trr", "nc")
LAYOUTS = {"cdf1": "NETCDF3_CLASSIC", "cdf5": "NETCDF3_64BIT_DATA", "hdf5": "NETCDF4"}
CELLS = {
    "no cell": None,
    "rectangular": (31, 42, 53, 90, 90, 90),
    "triclinic": (31, 42, 53, 81.37, 99.02, 66.66),
    "dodecahedron": (250, 250, 250, 60, 60, 90),
    "octahedron": (80, 80, 80, 109.4712, 109.4712, 109.4712),
}


def molecules():
    """Frames of positions in Å that between them take every path of XTC's compression."""
    random = np.random.default_rng(1)

    def chain(atoms, steps):
        return (random.normal(size=(3, atoms, 3)) * np.reshape(steps, (-1, 1))).cumsum(axis=1)

    def water(count, side):
        centres = random.uniform(-side, side, (3, count, 1, 3))
        return (centres + random.normal(0, 0.5, (3, count, 3, 3))).reshape(3, -1, 3)

    return {
        "1 atom": chain(1, 5), "9 atoms": chain(9, 1), "10 atoms": chain(10, 1),
        "water": water(3000, 40),
        "gas": random.uniform(-500, 500, (3, 200, 3)),
        "steps of every size": np.concatenate([chain(400, size) for size in (0.01, 0.3, 9, 270)]),
        **{f"steps near {size:.3g}": chain(600, size * np.geomspace(1, 4, 600))
           for size in np.geomspace(0.01, 4000, 15)},
        "points of over 64 bits": water(50, 5e4),
        "sides of over 24 bits": water(50, 4e5),
    }


def write_with_mdanalysis(path, frames, cell):
    universe = MDAnalysis.Universe.empty(frames.shape[1], trajectory=True)
    with MDAnalysis.Writer(str(path), frames.shape[1]) as writer:
        for positions in frames:
            universe.atoms.positions = positions
            universe.dimensions = cell
            writer.write(universe.atoms)


def read_with_mdanalysis(path, _):
    with MDAnalysis.coordinates.core.reader(str(path)) as reader:
        return np.array([
            [*(np.zeros((3, 3)) if step.dimensions is None else triclinic_vectors(step.dimensions)),
             *step.positions.copy()] for step in reader])


def topology_of(atoms):
    topology = mdtraj.Topology()
    residue = topology.add_residue("X", topology.add_chain())
    for _ in range(atoms):
        topology.add_atom("C", mdtraj.element.carbon, residue)
    return topology


def write_with_mdtraj(path, frames, cell):
    trajectory = mdtraj.Trajectory(frames / 10, topology_of(frames.shape[1]))
    if cell:
        trajectory.unitcell_lengths = np.tile(cell[:3], (len(frames), 1)) / 10
        trajectory.unitcell_angles = np.tile(cell[3:], (len(frames), 1))
    trajectory.save(str(path))


def read_with_mdtraj(path, atoms):
    trajectory = mdtraj.load(str(path), top=topology_of(atoms))
    edges = trajectory.unitcell_vectors
    edges = np.zeros((len(trajectory), 3, 3)) if edges is None else edges
    return 10 * np.concatenate([edges, trajectory.xyz], axis=1).astype(float)


def copy_netcdf(source, path, layout):
    with netCDF4.Dataset(source) as old, netCDF4.Dataset(path, "w", format=layout) as new:
        new.setncatts(old.__dict__)
        for name, dimension in old.dimensions.items():
            new.createDimension(name, None if dimension.isunlimited() else len(dimension))
        for name, variable in old.variables.items():
            copy = new.createVariable(name, variable.dtype, variable.dimensions,
                                      zlib=name == "coordinates")
            copy.setncatts(variable.__dict__)
            copy[:] = variable[:]


def write_pqr(path, atoms):
    path.write_text("ATOM 1 C X 1 0.0 0.0 0.0 0.5 1.5\n" * atoms)


def difference(program, path, expected):
    """The largest, as a share of each vector's length. The other readers round to floats."""
    write_pqr(path.with_suffix(".pqr"), expected.shape[1] - 3)
    dump = subprocess.check_output([program, path.with_suffix(".pqr"), path])
    found = np.frombuffer(dump).reshape(expected.shape)
    lengths = np.linalg.norm(expected, axis=-1, keepdims=True)
    return (np.abs(found - expected) / np.maximum(lengths, 1e-9)).max()


def check(program, folder):
    shapes = molecules()
    cases = [("10 atoms", cell, EXTENSIONS) for cell in CELLS]
    cases += [(name, "rectangular", ["xtc"] if "steps" in name else EXTENSIONS) for name in shapes]
    libraries = {"MDAnalysis": (write_with_mdanalysis, read_with_mdanalysis),
                 "MDTraj": (write_with_mdtraj, read_with_mdtraj)}
    numbers, differences = itertools.count(), {}
    for (name, cell, extensions), library in itertools.product(cases, libraries):
        write, read = libraries[library]
        for extension in extensions:
            paths = [folder / f"{next(numbers)}.{extension}"]
            write(paths[0], shapes[name], CELLS[cell])
            expected = read(paths[0], shapes[name].shape[1])
            for short_name, layout in LAYOUTS.items() if extension == "nc" else ():
                paths.append(paths[0].with_suffix(f".{short_name}.nc"))
                copy_netcdf(paths[0], paths[-1], layout)
            for path in paths:
                differences[library, name, cell, path.name] = difference(program, path, expected)
    failed = {case: value for case, value in differences.items() if not value <= 1e-6}
    print(f"{len(differences)} files; largest relative difference {max(differences.values()):.2g}")
    return f"these differ: {failed}" if failed else 0


def write_samples(folder):
    """As steps_of() in trajectory_test.cpp expects them."""
    step, atom = np.indices((3, 30))
    molecule = atom // 3
    frames = np.stack([3 * molecule + (atom % 3 == 1), molecule % 4 * 2 + step,
                       -molecule * molecule / 4 + (atom % 3 == 2)], axis=-1)
    for extension in EXTENSIONS:
        write_with_mdanalysis(folder / f"water.{extension}", frames, (20, 30, 40, 80, 85, 60))
    for short_name, layout in LAYOUTS.items():
        copy_netcdf(folder / "water.nc", folder / f"water.{short_name}.nc", layout)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    if sys.argv[1] == "--samples":
        write_samples(pathlib.Path(__file__).parent / "samples")
    else:
        with tempfile.TemporaryDirectory() as scratch:
            sys.exit(check(sys.argv[1], pathlib.Path(scratch)))
