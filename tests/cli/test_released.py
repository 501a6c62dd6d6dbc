"""The command lines of releases 1.0 and 1.1, which later ones must take. Only add to this file."""

import json
import struct

from support import ProgramTest, pqr_text

# Each command's flags; "=" marks one that takes a value. Parboil's call starts with a flag.
FLAGS = {
    "map": """
        -o= --output= --periodic --verify --untuned -q --quiet -h --help --skip-residues=
        --input-format= --model= --cutoff= --spacing= --padding= --exclusion= --origin= --counts=
        --units= --temperature= --dielectric= --slice= --device= --kernel= --portable --precision=
        --work-group= --device-memory=""",
    "frames": """
        --first= --last= --step= --periodic --verify --untuned -q --quiet -h --help --mean= --std=
        --min= --max= --fraction-above= --count= --threshold= --every= --skip-residues=
        --input-format= --cutoff= --spacing= --padding= --exclusion= --origin= --counts= --units=
        --temperature= --dielectric= --slice= --device= --kernel= --portable --precision=
        --work-group= --device-memory=""",
    "bench": """
        --json= --csv= --label= --host-name --verify --untuned -q --quiet -h --help --time=
        --repeats= --warmup= --no-limit --smoke --build-options= --kernel-dir= --dump=
        --skip-residues= --input-format= --model= --cutoff= --spacing= --padding= --exclusion=
        --origin= --counts= --device= --kernel= --portable --precision= --work-group=
        --device-memory=""",
    "compare": """
        --html= --fail-slower= -q --quiet -h --help""",
    "tune": """
        --time= -q --quiet -h --help --skip-residues= --input-format= --model= --cutoff=
        --spacing= --padding= --exclusion= --origin= --counts= --device= --kernel= --portable
        --precision= --device-memory=""",
    "devices": """
        --json= -q --quiet -h --help""",
    "generate": """
        -o= --output= -q --quiet -h --help""",
    "-q": """
        -i= --input= -o= --output= --verify --untuned -q --quiet -h --help --skip-residues=
        --input-format= --model= --cutoff= --spacing= --padding= --exclusion= --origin= --counts=
        --device= --kernel= --portable --precision= --work-group= --device-memory=""",
}

POTENTIAL = "--potential= --tolerance= --ionic-strength="
ADDED_IN_1_1 = {
    "map": POTENTIAL,
    "frames": POTENTIAL,
    "points": f"""
        --first= --last= --step= -o= --output= --at= --atoms= --leave-out= --periodic --verify -q
        --quiet -h --help --skip-residues= --input-format= {POTENTIAL} --cutoff= --units=
        --temperature= --dielectric= --field-units= --device= --kernel= --portable --precision=
        --work-group= --device-memory=""",
    "bench": f"""
        --fail-slow-device --seed= --periodic --sustain= --timeout= --in-process {POTENTIAL}""",
    "compare": """
        --history --same-device --nodes --fail-slower-compile= --strict --fail-slow-device --json=
        --csv= --markdown= --junit=""",
    "tune": POTENTIAL,
    "devices": "--host-name",
    "-q": POTENTIAL,
}


class Release(ProgramTest):
    def test_every_flag_is_still_taken(self):
        for command, flags in [*FLAGS.items(), *ADDED_IN_1_1.items()]:
            words = ["--help"]
            for flag in flags.split():
                words += [flag[:-1], "1"] if flag.endswith("=") else [flag]
            self.assertIn("Usage:", self.cutcp(command, *words).stdout)
            self.cutcp(command, *words, "--no-such-flag", status=2)

    def test_parboils_call_gives_the_short_range_sum(self):
        self.write("ion.pqr", pqr_text([(0, 0, 0, 2)]))
        done = self.cutcp("-i", "ion.pqr", "-o", "out", "--origin", "6,0,0", "--counts", "1,1,1")
        self.assertRegex(done.stdout, r"(?s)^read 1 atoms from .*\nKernel +: .*Timer Wall Time: ")
        self.assertAlmostEqual(struct.unpack("<fIff", self.read("out"))[2], 2 * 0.75**2 / 6, 6)

    def test_exit_statuses(self):
        self.cutcp("bench", "--smoke", "--json", "old.json")
        report = json.loads(self.read("old.json"))
        report["results"][0]["verified"] = False
        self.write("new.json", json.dumps(report))
        self.cutcp("compare", "old.json", "new.json", "--fail-slower", "5", status=1)
        self.cutcp("map", "absent.pqr", status=2)
        self.cutcp("devices", status=3, env={"OCL_ICD_VENDORS": str(self.folder)})
