"""A ReFrame test that times and verifies a node's best device with the cutcp on its PATH."""
# mypy: disable-error-code="misc, untyped-decorator"
from typing import Any

import reframe
import reframe.utility.sanity as sanity
from reframe.core.builtins import performance_function, run_before, sanity_function, variable


@reframe.simple_test
class CutcpScore(reframe.RunOnlyRegressionTest):
    descr = "cutcp's score, in billions of (atom, lattice point) pairs per second"
    valid_systems = ["*"]
    valid_prog_environs = ["*"]
    sourcesdir = None
    executable = "cutcp"
    keep_files = ["result.json"]

    workload = variable(str, value="water:100")
    #: As for `cutcp bench --device`. "gpu" makes a node without one fail.
    device = variable(str, value="")

    @run_before("run")
    def set_options(self) -> None:
        self.executable_opts = ["bench", self.workload, "--kernel", "auto", "--untuned", "--json",
                                "result.json", *(["--device", self.device] if self.device else [])]

    @sanity_function
    def is_verified(self) -> Any:
        return sanity.assert_found(r"^Score: .*, verified", self.stdout)

    @performance_function("Gpairs/s")
    def score(self) -> Any:
        return sanity.extractsingle(r"^Score: (\S+) Gpairs/s", self.stdout, 1, float)
