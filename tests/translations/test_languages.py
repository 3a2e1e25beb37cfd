"""What people read is translated, and what programs read is not."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

EXAMPLES = Path(os.environ["SPUVIS_EXAMPLES"])
SCRIPTS = {"ja": "[\u3041-\u30ff]", "fa": "[\u0621-\u06cc]"}
REPORTS = [
    ["analyze", EXAMPLES / "1-scalar.s"],
    ["compare", EXAMPLES / "1-scalar.s", EXAMPLES / "2-simd.s"],
    ["run", EXAMPLES / "run" / "unaligned.s"],
]


def cli(language, *arguments, source=""):
    environment = {**os.environ, "LANGUAGE": language, "SPUVIS_LOCALE_DIR": sys.argv[1]}
    command = [os.environ["SPUVIS_CLI"], *arguments]
    return subprocess.run(command, env=environment, input=source, capture_output=True, encoding="utf-8", check=False)


class Languages(unittest.TestCase):
    def test_reports_are_translated(self):
        for language, script in SCRIPTS.items():
            for arguments in REPORTS:
                self.assertRegex(cli(language, *arguments).stdout, script)

    def test_a_message_is_translated_after_its_place_and_severity(self):
        for language, script in SCRIPTS.items():
            self.assertRegex(cli(language, "analyze", "-", source="a $3,$4\n").stderr, f"^[ -~]+:1: error: .*{script}")

    def test_a_translation_can_reorder_the_arguments(self):
        arguments = ["analyze", EXAMPLES / "1-scalar.s", "--cpu", "z80"]
        self.assertRegex(cli("en", *arguments).stderr, "--cpu .*edp.*z80")
        self.assertRegex(cli("ja", *arguments).stderr, "--cpu .*z80.*edp")

    def assert_untranslated(self, *arguments):
        english = cli("en", *arguments).stdout
        self.assertTrue(english)
        for language in SCRIPTS:
            self.assertEqual(cli(language, *arguments).stdout, english)

    def test_csv_and_json_are_the_same_in_every_language(self):
        for arguments in REPORTS:
            for form in ("csv", "json"):
                self.assert_untranslated(*arguments, "--format", form)

    def test_the_optimizer_writes_the_same_in_every_language(self):
        with tempfile.TemporaryDirectory() as folder:
            output = Path(folder) / "fast.s"
            arguments = ["optimize", EXAMPLES / "2-simd.s", "--no-alias", "--format", "json", "-o", output]
            results = {(cli(language, *arguments).stdout, output.read_bytes()) for language in ["en", *SCRIPTS]}
        self.assertEqual(len(results), 1)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
