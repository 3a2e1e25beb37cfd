"""The MIME types claim the SPU's files and no others."""

import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path


def type_of(content):
    with tempfile.TemporaryDirectory() as folder:
        packages, file = Path(folder, "mime", "packages"), Path(folder, "file")
        packages.mkdir(parents=True)
        shutil.copy(sys.argv[1], packages)
        file.write_bytes(content)
        environment = {**os.environ, "XDG_DATA_HOME": folder, "XDG_DATA_DIRS": folder}
        subprocess.run(["update-mime-database", packages.parent], check=True, env=environment)
        said = subprocess.check_output(["gio", "info", "-a", "standard::content-type", file], env=environment)
        return said.split()[-1].decode()


def elf(machine):
    return b"\x7fELF\1\2\1" + bytes(9) + b"\0\2\0" + bytes([machine]) + bytes(32)


class Types(unittest.TestCase):
    def test_source(self):
        for example in Path(os.environ["SPUVIS_EXAMPLES"]).glob("*.s"):
            self.assertEqual(type_of(example.read_bytes()), "text/x-spu-asm", example.name)
        self.assertEqual(type_of(b"\tmovq %rax, %rbx\n"), "text/plain")

    def test_binaries(self):
        self.assertEqual(type_of(elf(23)), "application/x-spu-elf")
        self.assertNotEqual(type_of(elf(20)), "application/x-spu-elf")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
