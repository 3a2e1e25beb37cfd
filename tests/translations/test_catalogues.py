"""The files in po/ are sound. A string may be untranslated: build-aux/update-translations tells which."""

import os
import re
import subprocess
import sys
import unittest
from pathlib import Path

ROOT = Path(sys.argv[1])
MARKED = r"\b(N?C?_|spu_phrase_new_plural)\(|translatable="


class Catalogues(unittest.TestCase):
    def test_potfiles_lists_every_file_with_marked_text(self):
        files = [*ROOT.glob("src/**/*.[ch]"), *ROOT.glob("src/**/*.def"), *ROOT.glob("ui/*.ui")]
        marked = {file for file in files if re.search(MARKED, file.read_text("utf-8"))}
        listed = {ROOT / name for name in (ROOT / "po" / "POTFILES").read_text().split()}
        self.assertTrue(marked)
        self.assertEqual(marked - listed, set(), "run build-aux/update-translations")
        self.assertEqual([file for file in listed if not file.exists()], [], "run build-aux/update-translations")

    def test_every_catalogue_is_built_and_fits_its_formats(self):
        catalogues = sorted(ROOT.glob("po/*.po"))
        self.assertEqual([file.stem for file in catalogues], (ROOT / "po" / "LINGUAS").read_text().split())
        for catalogue in catalogues:
            subprocess.run(["msgfmt", "--check", "--output-file", os.devnull, catalogue], check=True)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
