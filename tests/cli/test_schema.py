"""The JSON Schema of result files, against the files that cutcp writes and the ones it refuses."""

import copy
import json

from jsonschema import Draft202012Validator
from support import SOURCE, ProgramTest, fault

SCHEMA = json.loads((SOURCE / "docs" / "result-file.schema.json").read_text())


def closed(schema):
    """The same schema, in which a key that it does not describe is an error."""
    if not isinstance(schema, dict):
        return schema
    extra = {"additionalProperties": False} if "properties" in schema else {}
    return {key: closed(value) for key, value in schema.items()} | extra


def places(value, path=()):
    """The path of every value inside, with only the first item of each list."""
    items = value.items() if isinstance(value, dict) else enumerate(value[:1])
    for key, item in items:
        yield (*path, key)
        if isinstance(item, (dict, list)):
            yield from places(item, (*path, key))


class Schema(ProgramTest):
    def test_every_published_and_released_file_fits(self):
        Draft202012Validator.check_schema(SCHEMA)
        for pattern in ["results/*.json", "tests/bench/measure/released/*.json",
                        "tests/bench/measure/released-1.1/runs/*.json",
                        "tests/cli/recorded/*.json"]:
            files = list(SOURCE.glob(pattern))
            self.assertTrue(files, pattern)
            for file in files:
                with self.subTest(file.name):
                    Draft202012Validator(closed(SCHEMA)).validate(json.loads(file.read_text()))

    def test_fresh_files_fit_and_have_no_key_that_it_lacks(self):
        for words, status, env in [
            ("water:8 --repeats 3 --sustain 0.2 --host-name", 0, {"POCL_AFFINITY": "0"}),
            ("water:8 --smoke --kernel auto,reference --potential screened --periodic", 0, {}),
            ("water:8 --smoke", 1, fault("idle 1")),
            ("water:8 --smoke", 3, fault("crash 1")),
        ]:
            done = self.cutcp("bench", *words.split(), "--json", "-", status=status, env=env)
            Draft202012Validator(closed(SCHEMA)).validate(json.loads(done.stdout))

    def test_it_requires_the_keys_that_cutcp_requires_and_checks_every_type(self):
        file = SOURCE / "tests" / "bench" / "measure" / "released-1.1" / "runs" / "before.json"
        whole = json.loads(file.read_text())
        validator = Draft202012Validator(SCHEMA)
        for *path, key in places(whole):
            report = parent = copy.deepcopy(whole)
            for step in path:
                parent = parent[step]
            parent[key] = 1.5 if isinstance(parent[key], str) else "text"
            self.assertFalse(validator.is_valid(report), (path, key))
            del parent[key]
            with self.subTest((*path, key)):
                self.cutcp("compare", self.write("r.json", json.dumps(report)),
                           status=0 if validator.is_valid(report) else 2)
