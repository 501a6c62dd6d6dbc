"""`cutcp tune`, and what later runs make of its file."""

import json

from support import ProgramTest, fault

# The budget allows only the defaults, which are always tried.
TUNE = ["tune", "water:10", "--time", 0.001, "--device", "cpu"]


def released_name(key: dict[str, object]) -> str:
    """Release 1.0 named a tuning file by the FNV-1a hash of its key's text."""
    value = 0xCBF29CE484222325
    for byte in (json.dumps(key, indent=2, sort_keys=True, ensure_ascii=False) + "\n").encode():
        value = (value ^ byte) * 0x100000001B3 % 2**64
    return f"tuning-{value:016x}.json"


class Tune(ProgramTest):
    def kernel_of(self, *words):
        self.done = self.cutcp("bench", "--smoke", "--device", "cpu", "--json", "r.json", *words)
        return json.loads(self.read("r.json"))["results"][0]["kernel"]

    def tune(self):
        self.cutcp(*TUNE)
        [path] = (self.folder / ".cache" / "cutcp").iterdir()
        return path

    def test_later_runs_use_the_stored_parameters_and_say_so(self):
        path = self.tune()
        stored = json.loads(path.read_text())
        stored["parameters"]["tile_z"] = 2
        path.write_text(json.dumps(stored))
        kernel = self.kernel_of()
        self.assertEqual((kernel["tuned"], kernel["parameters"]), (True, stored["parameters"]))
        self.assertIn("tuned", self.done.stdout)
        self.assertIn("tuned", self.cutcp("map", "water:8", "--cutoff", 9, "--device=cpu").stdout)
        for other in [["--untuned"], ["--portable"], ["--kernel", "tiled"]]:
            self.assertFalse(self.kernel_of(*other)["tuned"])

    def test_the_search_goes_past_the_defaults_and_stores_its_best(self):
        lines = self.cutcp("tune", "water:6", "--device", "cpu", "--time", 600).stdout.splitlines()
        tried = {line[10:].split(":")[0] for line in lines if line.startswith("tried")}
        self.assertGreaterEqual(len(tried), 5)
        self.assertNotIn("skipped", "".join(lines))
        [best] = [line[10:].split(":")[0] for line in lines if line.startswith("best")]
        self.assertIn(best, tried)
        used = self.kernel_of()["parameters"]
        self.assertEqual(" ".join(f"{name}={value}" for name, value in used.items()), best)

    def test_what_release_1_0_stored_serves_until_the_next_tuning(self):
        path = self.tune()
        key = json.loads(path.read_text())["key"]
        path.unlink()
        released = {name: key[name] for name in ["device", "platform", "driver"]} | {
            "kernel": "vector", "source_hash": "3049db8abad7c293", "precision": "single",
            "portable": False}
        self.assertNotEqual(key["source_hash"], released["source_hash"])
        path.with_name(released_name(released)).write_text(json.dumps(
            {"schema": 1, "key": released, "parameters": {"tile_z": 2, "work_group": 1}}))
        kernel = self.kernel_of()
        self.assertEqual((kernel["tuned"], kernel["parameters"]["tile_z"]), (True, 2))
        self.cutcp(*TUNE)
        self.assertNotEqual(self.kernel_of()["parameters"]["tile_z"], 2)

    def test_a_tuning_outlives_an_edit_of_the_kernel(self):
        self.tune()
        source = self.folder / self.kernel_of("--dump", "dump")["dump_folder"] / "vector.cl"
        source.write_text(source.read_text() + "// edited")
        self.assertTrue(self.kernel_of("--kernel-dir", source.parent)["tuned"])

    def test_a_damaged_file_gets_a_warning(self):
        path = self.tune()
        good = json.loads(path.read_text())
        for text in ["", "{", "[]", json.dumps({**good, "schema": 2}),
                     json.dumps({**good, "parameters": {**good["parameters"], "work_group": 7}}),
                     json.dumps({**good, "parameters": {"tile_z": "4"}})]:
            path.write_text(text)
            self.assertFalse(self.kernel_of()["tuned"])
            self.assertIn("ignoring the tuning file", self.done.stderr)

    def test_a_cache_that_cannot_be_written_stops_nothing(self):
        self.write(".cache", "a file in the folder's place")
        done = self.cutcp(*TUNE)
        self.assertIn("best", done.stdout)
        self.assertIn("not stored", done.stderr)
        self.assertFalse(self.kernel_of()["tuned"])

    def test_a_wrong_candidate_is_never_stored(self):
        self.assertIn("skipped: wrong", self.cutcp(*TUNE, status=1, env=fault("idle 1")).stdout)
        self.assertFalse((self.folder / ".cache" / "cutcp").exists())

    def test_only_tunable_kernels(self):
        self.refuses("auto, tiled, vector", "tune", "--kernel", "classic")
