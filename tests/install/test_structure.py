"""test_structure.py SOURCE COMPILE_COMMANDS: the folders keep their order, and the headers can be used together."""

import collections
import json
import re
import shlex
import subprocess
import sys
import unittest
from pathlib import Path

# A folder may include only those before it. The two front ends come last, and do not use each other.
ORDER = """base isa semantics program asm binary timing analysis disasm input sim proof rewrite transform schedule
           advice document present render report""".split()
FRONT_ENDS = ["app", "cli"]

SOURCE = Path(sys.argv[1])
FILES = sorted(path.relative_to(SOURCE) for path in SOURCE.rglob("*.[ch]"))


def read(file):
    return (SOURCE / file).read_text()


def rank(folder):
    return len(ORDER) if folder in FRONT_ENDS else ORDER.index(folder)


class Structure(unittest.TestCase):
    maxDiff = None

    def test_folders_use_only_those_before_them(self):
        self.assertEqual({file.parts[0] for file in FILES}, {*ORDER, *FRONT_ENDS})
        uses = [(file, *found) for file in FILES for found in re.findall(r'^#include "((\w+)/.*)"', read(file), re.M)]
        self.assertTrue(uses)
        wrong = [
            f"{file} includes {header}"
            for file, header, folder in uses
            if folder != file.parts[0] and rank(folder) >= rank(file.parts[0])
        ]
        self.assertEqual(wrong, [])

    def test_no_type_name_is_defined_twice(self):
        definition = r"^\} (Spu\w+);|^typedef (?:struct|union|enum) \{.*\} (Spu\w+);|^struct _?(Spu\w+) \{"
        places = collections.defaultdict(set)
        for file in FILES:
            for names in re.findall(definition, read(file), re.M):
                places["".join(names)].add(str(file))
        self.assertIn("SpuProgram", places)
        self.assertEqual({name: files for name, files in places.items() if len(files) > 1}, {})

    def test_every_header_fits_in_one_file(self):
        commands = {Path(entry["file"]).parts[-2:]: entry for entry in json.loads(Path(sys.argv[2]).read_text())}
        has_app = ("app", "main.c") in commands
        entry = commands["app" if has_app else "cli", "main.c"]
        words = shlex.split(entry["command"])
        compiler = [word for word in words[: words.index("-MD")] if not word.startswith("-fdiagnostics")]
        headers = [file for file in FILES if file.suffix == ".h" and (has_app or file.parts[0] != "app")]
        text = "".join(f'#include "{header.as_posix()}"\n' for header in headers)
        done = subprocess.run([*compiler, "-fsyntax-only", "-Werror", "-x", "c", "-"], input=text, text=True,
                              capture_output=True, cwd=entry["directory"], check=False)
        self.assertEqual(done.returncode, 0, done.stderr)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
