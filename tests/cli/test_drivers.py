"""Drivers that name their devices in their own way, are too old, or are broken."""

import json
import os
import pathlib
import shutil

from support import BIN, ProgramTest

UUID = "8680a656-0500-0708-090a-0b0c0d0e0fff"


class Drivers(ProgramTest):
    def offer(self, platforms, with_pocl=True):
        """Leaves PoCL, and those platforms of tests/opencl/fake_driver.cpp."""
        folder = self.folder / "drivers"
        folder.mkdir()
        (folder / "fake.icd").write_text(f"{BIN.parent / 'tests' / 'libfake_driver.so'}\n")
        if with_pocl:
            files = [pathlib.Path(prefix, "etc/OpenCL/vendors/pocl.icd")
                     for prefix in (os.environ.get("CONDA_PREFIX", "/"), "/")]
            files = [file for file in files if file.exists()]
            if not files:
                self.skipTest("PoCL is not installed")
            shutil.copy(files[0], folder)
        self.environment.pop("OCL_ICD_FILENAMES", None)
        self.environment.update(OCL_ICD_VENDORS=f"{folder}/", CUTCP_FAKE_PLATFORMS=platforms)

    def listing(self, *words):
        table = self.cutcp("devices", "--json", "d.json", *words).stdout
        return table, {device["name"]: device
                       for device in json.loads(self.read("d.json"))["devices"]}

    def test_board_name_address_and_default(self):
        self.offer("amd intel")
        table, devices = self.listing()
        self.assertRegex(table, r"\* \d  Radeon RX 7900 XTX \(gfx1100\) .* 0000:c3:01\.2")
        self.assertEqual(devices["gfx1100"]["board_name"], "Radeon RX 7900 XTX")
        self.assertEqual(devices["gfx1100"]["pci_address"], "0000:c3:01.2")
        self.assertEqual(devices["Intel(R) Arc(TM) A310 Graphics"]["pci_address"], "0001:3b:00.0")

    def test_uuid_is_shown_but_written_only_on_request(self):
        self.offer("intel")
        self.assertIn(UUID, self.listing()[0])
        self.assertNotIn(UUID.encode(), self.read("d.json"))
        devices = self.listing("--host-name")[1]
        self.assertEqual(devices["Intel(R) Arc(TM) A310 Graphics"]["uuid"], UUID)

    def test_broken_platforms_are_named_and_the_others_work(self):
        self.offer("broken silent")
        for words in [["devices"], ["map", "water:8"], ["bench", "--smoke", "--kernel", "auto"],
                      ["frames", "water:8", "--mean", "m.npy"],
                      ["points", "water:8", "--atoms", "1", "-o", "p.csv"]]:
            with self.subTest(words[0]):
                errors = self.cutcp(*words).stderr
                self.assertEqual(
                    errors.count("warning: the OpenCL platform 'ARM Platform' is broken"), 1)
                self.assertIn("CL_OUT_OF_HOST_MEMORY", errors)
                self.assertIn("'Silent' is broken", errors)
        self.cutcp("map", "water:8", "--verify")

    def test_old_device_is_listed_but_never_chosen(self):
        self.offer("old")
        table, devices = self.listing()
        self.assertRegex(table, r"POLARIS10 .* too old: OpenCL 1\.1")
        self.assertTrue(devices["POLARIS10"]["too_old"])
        self.cutcp("map", "water:8", "--verify")
        self.cutcp("map", "water:8", "--device", "all")
        self.refuses("POLARIS10 is too old", "map", "water:8", "--device", "polaris", status=3)

    def test_empty_platform_is_named_only_in_the_list(self):
        self.offer("empty")
        self.assertIn("'rusticl' offers no device", self.listing()[0])
        self.assertEqual(self.cutcp("map", "water:8").stderr, "")

    def test_without_devices_the_error_names_each_platform(self):
        self.offer("broken empty", with_pocl=False)
        for cause in ["'ARM Platform' is broken", "'rusticl' offers no device"]:
            self.refuses(cause, "map", "water:8", status=3)

    def test_pocl_without_a_cache_folder(self):
        self.offer("")
        self.refuses("set POCL_CACHE_DIR", "devices", status=3,
                     env={"POCL_CACHE_DIR": str(self.folder / self.write("file", "") / "cache")})
