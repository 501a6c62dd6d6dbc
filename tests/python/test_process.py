"""Whole scripts: how they meet the drivers, how they fork and how they end."""
import os
import shutil
import subprocess
import sys
import tempfile
import textwrap
import unittest
from pathlib import Path

POCL = Path("/etc/OpenCL/vendors/pocl.icd")
START = """
import os, sys, threading, time
import cutcp
atoms = cutcp.read_pqr("water:30")[:2]
statistics = cutcp.FrameStatistics()
"""


class Scripts(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_script(self, text, **environment):
        """It must end well and in silence. Returns what it printed."""
        script = self.folder / "script.py"
        script.write_text(START + textwrap.dedent(text))
        # From release 3.12 on, Python deprecates a fork in a process with threads.
        done = subprocess.run([sys.executable, "-Wignore::DeprecationWarning", script],
                              capture_output=True, text=True, timeout=120,
                              env={**os.environ, **environment})
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return done.stdout

    @unittest.skipUnless("CUTCP_FAKE_DRIVER" in os.environ and POCL.exists(), "needs both drivers")
    def test_each_solver_warns_once_of_a_broken_driver(self):
        shutil.copy(POCL, self.folder)
        (self.folder / "fake.icd").write_text(os.environ["CUTCP_FAKE_DRIVER"] + "\n")
        printed = self.run_script("""
            import warnings
            for call in (cutcp.potential_map, statistics.add,
                         lambda *atoms: cutcp.potential_at([0, 0, 0], *atoms)):
                with warnings.catch_warnings(record=True, action="always") as caught:
                    call(*atoms)
                    call(*atoms)
                print(*("is broken" in str(each.message) for each in caught))
            """, OCL_ICD_VENDORS=f"{self.folder}/", CUTCP_FAKE_PLATFORMS="broken")
        # Maps and points share a solver.
        self.assertEqual(printed, "True\nTrue\n\n")

    def test_python_ends_while_daemon_threads_are_in_calls(self):
        for calls_before_the_end in (0, 3):  # At first, the threads are building kernels.
            self.run_script(f"""
                calls = threading.Semaphore(0)
                def repeat(call):
                    while True:
                        calls.release()
                        call()
                for call in (lambda: cutcp.potential_map(*atoms), lambda: statistics.add(*atoms),
                             lambda: cutcp.Solver().potential_at(atoms[0], *atoms),
                             lambda: cutcp.read_pqr("water:20")):
                    threading.Thread(target=repeat, args=[call], daemon=True).start()
                for _ in range(4 + 100 * {calls_before_the_end}):
                    calls.acquire()
                time.sleep(0.05)
                """)

    def test_a_late_exit_handler_can_still_use_the_solver(self):
        printed = self.run_script("""
            import atexit
            atexit.unregister(cutcp._core.end_other_calls)
            atexit.register(lambda: print(cutcp.potential_map(*atoms).spacing))
            atexit.register(cutcp._core.end_other_calls)
            def repeat():
                while True:
                    cutcp.potential_map(*atoms)
            threading.Thread(target=repeat, daemon=True).start()
            time.sleep(0.3)
            """)
        self.assertEqual(printed, "0.5\n")

    def test_a_forked_child_is_refused_and_ends(self):
        printed = self.run_script("""
            import signal
            m = cutcp.potential_map(*atoms, padding=0.5, device_memory=1 << 22)
            cutcp.potential_at(atoms[0], *atoms)
            for uses_cutcp in (False, True):
                statistics.add(*atoms)
                if (child := os.fork()) == 0:
                    signal.alarm(60)
                    try:
                        sys.exit(uses_cutcp and cutcp.potential_map(*atoms))
                    except cutcp.DeviceError:
                        del statistics, m
                        sys.exit(7)
                print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
            print(statistics.result("count").values.max())
            """)
        self.assertEqual(printed, "0\n7\n2.0\n")

    def test_multiprocessing_needs_no_guard_around_the_script(self):
        printed = self.run_script("""
            import MDAnalysis
            from cutcp.mdanalysis import PotentialAtPoints
            u = MDAnalysis.Universe.empty(1).load_new(atoms[0][:4, None] * 0, order="fac")
            u.add_TopologyAttr("charges", [1])
            run = PotentialAtPoints(u.atoms, [2, 0, 0]).run()
            print(run.run(backend="multiprocessing", n_workers=1).results.potential.round(5))
            """)
        self.assertEqual(printed, "[0.5 0.5 0.5 0.5]\n")
