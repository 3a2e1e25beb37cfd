"""Outside src/base, the code includes only ISO C and libraries that Windows and macOS have too."""

import re
import sys
import unittest
from pathlib import Path

ISO_C = """assert ctype errno fenv float inttypes limits locale math signal stdalign stdarg stdatomic stdbool stddef
           stdint stdio stdlib string time""".split()
LIBRARIES = r"""glib.*|gio/gio\.h|gtk/gtk\.h|adwaita\.h|gtksourceview/.*|cairo.*|pango/.*|json-glib/.*
                |z3\.h|libdeflate\.h|gelf\.h|elfutils/libdw\.h|dwarf\.h|ccadical\.h|immintrin\.h"""


def is_portable(header):
    is_listed = header.removesuffix(".h") in ISO_C or re.fullmatch(LIBRARIES, header, re.X)
    return is_listed and "unix" not in header


class Includes(unittest.TestCase):
    def test_only_base_knows_the_system(self):
        source = Path(sys.argv[1])
        files = [file for file in source.rglob("*.[ch]") if file.parent != source / "base"]
        self.assertTrue(files)
        for file in files:
            for header in re.findall(r"^#\s*include <(.*)>", file.read_text(), re.M):
                self.assertTrue(is_portable(header), f"{file} includes {header}")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
