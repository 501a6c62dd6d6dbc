"""Running the program as a user would. CUTCP_BIN names the folder that holds it."""

import os
import pathlib
import subprocess
import tempfile
import unittest

SOURCE = pathlib.Path(__file__).resolve().parents[2]
BIN = pathlib.Path(os.environ.get("CUTCP_BIN", SOURCE / "build" / "bin")).resolve()
OUTSIDE_DATA = pathlib.Path(os.environ.get("CUTCP_TEST_DATA", SOURCE.parent / "shared" / "data"))

# PoCL 3 calls its driver pthread, and later releases still take that name.
TWO_DEVICES = {"POCL_DEVICES": "pthread pthread"}

needs_mpi = unittest.skipUnless((BIN / "cutcp-mpi").exists(), "built without MPI")
needs_outside_data = unittest.skipUnless(OUTSIDE_DATA.is_dir(), f"{OUTSIDE_DATA} is absent")


def fault(description):
    """The environment in which OpenCL fails as opencl_faults.cpp describes."""
    return {"LD_PRELOAD": str(BIN.parent / "tests" / "libopencl_faults.so"),
            "CUTCP_FAULT": description}


def pqr_text(atoms):
    """The lines for a list of (x, y, z, charge)."""
    return "".join(
        f"ATOM {n + 1} X ION {n + 1} {x:.4f} {y:.4f} {z:.4f} {charge:.4f} 1.5000\n"
        for n, (x, y, z, charge) in enumerate(atoms))


class ProgramTest(unittest.TestCase):
    """Each test runs in a folder of its own, with no stored tuning."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="cutcp-test-")
        self.addCleanup(folder.cleanup)
        self.folder = pathlib.Path(folder.name)
        user_cache = pathlib.Path(os.environ.get("XDG_CACHE_HOME", pathlib.Path.home() / ".cache"))
        self.environment = {
            "POCL_CACHE_DIR": str(user_cache / "pocl" / "kcache"),
            **os.environ,
            "XDG_CACHE_HOME": str(self.folder / ".cache"),
            "OMPI_ALLOW_RUN_AS_ROOT": "1",
            "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
            "OMPI_MCA_rmaps_base_oversubscribe": "1",
            "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
        }

    def write(self, name, text):
        (self.folder / name).write_text(text)
        return name

    def read(self, name):
        return (self.folder / name).read_bytes()

    def files(self):
        return sorted(path.name for path in self.folder.iterdir() if path.name != ".cache")

    def execute(self, command, status=0, env=None, stdin=""):
        done = subprocess.run(
            [str(word) for word in command], cwd=self.folder, input=stdin, capture_output=True,
            env={**self.environment, **(env or {})}, text=True, timeout=300, check=False)
        self.assertEqual(done.returncode, status, f"{command}\n{done.stdout}{done.stderr}")
        return done

    def cutcp(self, *words, ranks=None, **options):
        """Runs cutcp, or cutcp-mpi on some ranks, and checks its exit status."""
        program = ["mpirun", "-n", ranks, BIN / "cutcp-mpi"] if ranks else [BIN / "cutcp"]
        return self.execute([*program, *words], **options)

    def refuses(self, cause, *words, status=2, **options):
        """Checks that the program fails with one line that has `cause` in it."""
        errors = self.cutcp(*words, status=status, **options).stderr
        self.assertIn(cause, errors)
        self.assertEqual(errors.count("\n"), 1, errors)
