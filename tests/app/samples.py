"""Small sources whose cycles can be counted by hand, and an independent look at saved files."""

import json
import os
import struct
import subprocess

from harness import ROOT

CLI = os.environ.get("SPUVIS_CLI", str(ROOT / "build" / "src" / "spuvis-cli"))

# The load issues in cycle 0, the add in 6, the store in 8, the three ai in 9 to 11, and the branch in 13.
LOOP = """\
# Adds $6 to each quadword.
\t.text
\t.global\tadd
add:\thbrr\t.Lend,.Lloop
\t.align\t3
.Lloop:
\tlqd\t$7,0($4)
\ta\t$8,$7,$6
\tstqd\t$8,0($3)
\tai\t$4,$4,16
\tai\t$3,$3,16
\tai\t$5,$5,-1
.Lend:\tbrnz\t$5,.Lloop
\tbi\t$0
"""
LOAD, ADD, STORE, STEP_SOURCE, STEP_TARGET, COUNT, BRANCH = range(7, 14)
LOOP_CYCLES = 14

# The second load can pass the first store only if the buffers never overlap.
TWO_COPIES = """\
copy:
\tlqd\t$7,0($4)
\tstqd\t$7,0($3)
\tlqd\t$8,16($4)
\tstqd\t$8,16($3)
\tbi\t$0
"""

MACROS = """\
\t.macro\tscale v, offset
\tlqd\t\\v,\\offset($4)
\tfm\t\\v,\\v,$6
\tai\t$3,$3,1
\t.endm
kernel:
\tscale\t$10,0
\tscale\t$11,16
\tai\t$5,$5,4
\tbi\t$0
"""


def cli(*arguments):
    return subprocess.run([CLI, *map(str, arguments)], capture_output=True, check=True).stdout


def steady_cycles(path):
    return json.loads(cli("analyze", path, "--format", "json"))["loops"][0]["steady"]["cycles"]


def mnemonics(text):
    """Those of the instructions that start a line, without no-ops."""
    words = [line.split()[0] for line in text.splitlines() if line.startswith("\t")]
    return [word for word in words if word not in ("nop", "lnop") and not word.startswith(".")]


def executable(words):
    """An SPU executable with one segment, at address 0, and no sections or symbols."""
    code = b"".join(word.to_bytes(4, "big") for word in words)
    header = struct.pack(">4s5B7x2H5I6H", b"\x7fELF", 1, 2, 1, 0, 0, 2, 23, 1, 0, 52, 0, 0, 52, 32, 1, 40, 0, 0)
    return header + struct.pack(">8I", 1, 84, 0, 0, len(code), len(code), 5, 4) + code


def assemble(path):
    return [int(word, 16) for word in cli("disasm", path, "--format", "hex").split()]
