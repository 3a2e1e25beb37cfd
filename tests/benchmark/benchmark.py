"""Prints the table of docs/speed.md. Usage: benchmark.py BUILD-FOLDER"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import workloads

MCA = ("llvm-mca", "-mtriple=aarch64", "-mcpu=cortex-a55", "-instruction-info=false", "-resource-pressure=false")
LOOP = 200
LOOPS = 300
PASSES = 500_000
PEER_PASSES = 5000
REPEATS = 5


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    output: str


class Row(NamedTuple):
    work: str
    measured: str
    target: str
    met: bool


class Bench:
    def __init__(self, build: Path, scratch: Path) -> None:
        self.cli = build / "src/spuvis-cli"
        self.frames = build / "tests/benchmark/frames"
        self.edits = build / "tests/benchmark/edits"
        self.scratch = scratch

    def write(self, name: str, text: str) -> Path:
        path = self.scratch / name
        path.write_text(text)
        return path

    def once(self, *command: object) -> Cost:
        """A child's peak memory starts at that of its parent, so GNU time, which is small, stands between."""
        memory, output = self.scratch / "memory", self.scratch / "output"
        said = self.scratch / "said"
        with output.open("w") as stream, said.open("w") as errors:
            child = subprocess.Popen(["time", "-f%M", "-o", str(memory), *map(str, command)], stdout=stream,
                                     stderr=errors)
            _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode != 0:
            sys.exit(f"{said.read_text()}error: this failed: {' '.join(map(str, command))}")
        return Cost(usage.ru_utime + usage.ru_stime, int(memory.read_text()) / 1024, output.read_text())

    def best(self, *command: object) -> Cost:
        return min(self.once(*command) for _ in range(REPEATS))


def analysis(bench: Bench) -> Iterator[Row]:
    twins = workloads.random_loops(workloads.INTEGER, LOOPS, LOOP)
    large, arm = bench.write("large.s", twins.spu), bench.write("peer.s", twins.arm)
    turns = [(bench.once(bench.cli, "analyze", large, "--summary"), bench.once(*MCA, "-iterations=1", arm))
             for _ in range(REPEATS)]
    ours, peer = map(min, zip(*turns))
    speed, memory = peer.seconds / ours.seconds, ours.megabytes / peer.megabytes
    yield Row("analyze 60,000 instructions in 300 loops",
              f"{ours.seconds * 1000:.0f} ms; llvm-mca {peer.seconds * 1000:.0f} ms: {speed:.1f} times",
              "10 times", speed >= 10)
    yield Row("its memory", f"{ours.megabytes:.0f} MB; llvm-mca {peer.megabytes:.0f} MB: {memory:.2f}",
              "0.25", memory <= 0.25)


def run(bench: Bench, kinds: tuple[workloads.Twins, ...], passes: int) -> Cost:
    path = bench.write("run.s", workloads.random_loops(kinds, 1, LOOP, passes).spu)
    cost = bench.best(bench.cli, "run", path, "--max-cycles", 10 * LOOP * passes, "--format", "json")
    assert json.loads(cost.output)["instructions"] > LOOP * passes
    return cost


def execution(bench: Bench) -> Iterator[Row]:
    for name, kinds, least in (("an integer", workloads.INTEGER, 160), ("a single-precision", workloads.FLOAT, 90)):
        path = bench.write("peer.s", workloads.random_loops(kinds, 1, LOOP).arm)
        peer = LOOP * PEER_PASSES / bench.best(*MCA, f"-iterations={PEER_PASSES}", path).seconds
        ours = LOOP * PASSES / run(bench, kinds, PASSES).seconds
        yield Row(f"run {name} loop",
                  f"{ours / 1e6:.0f} million a second; llvm-mca {peer / 1e6:.1f}: {ours / peer:.0f} times",
                  f"{least} times", ours / peer >= least)


def window(bench: Bench) -> Iterator[Row]:
    files = (bench.write(f"frames{loops}.s", workloads.random_loops(workloads.INTEGER, loops, length).spu)
             for loops, length in ((LOOPS, LOOP), (1, 100)))
    lines = bench.best(bench.frames, *files).output.splitlines()
    times = {name: float(value) for name, value in map(str.split, lines)}
    ratio = times["scroll"] / times["scroll-small"]
    yield Row("paint a frame of that file",
              f"{times['scroll']:.1f} ms; 100 instructions {times['scroll-small']:.1f} ms: {ratio:.2f} times",
              "1.2 times, 8 ms", ratio <= 1.2 and times["scroll"] <= 8)
    yield Row("paint a frame after a jump", f"{times['jump']:.1f} ms", "8 ms", times["jump"] <= 8)
    yield Row("preview a drag in it", f"{times['drag']:.1f} ms", "8 ms", times["drag"] <= 8)
    yield Row("follow a keystroke in it", f"{times['key']:.0f} ms", "50 ms", times["key"] <= 50)


def c_edits(bench: Bench) -> Iterator[Row]:
    text = workloads.c_file(10)
    lines = bench.once(bench.edits, bench.write("filters.c", text), text.index("5);")).output.splitlines()
    if not lines:
        print("There is no SPU compiler, so edits of C are not timed. build-aux/toolchain builds one.", file=sys.stderr)
        return
    times = {name: float(value) for name, value in map(str.split, lines)}
    extra = times["edit"] - times["compiler"]
    yield Row("follow an edit of 100 lines of C",
              f"{times['edit']:.0f} ms; the compiler alone {times['compiler']:.0f} ms: {extra:.0f} ms more",
              "50 ms more", extra <= 50)


def pictures(bench: Bench) -> Iterator[Row]:
    """Pages are drawn on several threads, so this is the one time that is taken by the clock."""
    for loops, most in ((LOOPS // 10, 1), (LOOPS, 10)):
        text = workloads.random_loops(workloads.INTEGER, loops, LOOP).spu
        source, lines = bench.write("tall.s", text), len(text.splitlines())
        start = time.monotonic()
        cost = bench.once(bench.cli, "analyze", source, "--lines", f"1:{lines}", "-o", bench.scratch / "tall.png")
        seconds = time.monotonic() - start
        yield Row(f"write {loops * LOOP:,} instructions as PNG",
                  f"{seconds:.1f} s; {cost.seconds:.1f} s of CPU time, {cost.megabytes:.0f} MB", f"{most} s",
                  seconds <= most)


def growth(bench: Bench) -> Iterator[Row]:
    sources = (workloads.random_loops(workloads.INTEGER, loops, LOOP).spu for loops in (LOOPS // 10, LOOPS))
    small, large = (bench.best(bench.cli, "analyze", bench.write("sized.s", text), "--format", "json")
                    for text in sources)
    ratio = large.seconds / small.seconds
    yield Row("ten times the code", f"{ratio:.1f} times the time", "12 times", ratio <= 12)
    short, long = (run(bench, workloads.INTEGER, passes) for passes in (PASSES // 5, PASSES * 2))
    ratio = long.seconds / short.seconds
    yield Row("ten times the cycles run", f"{ratio:.1f} times the time", "12 times", ratio <= 12)
    yield Row("its memory", f"{short.megabytes:.1f} MB, then {long.megabytes:.1f} MB", "flat",
              long.megabytes <= 1.1 * short.megabytes)


def optimizer(bench: Bench) -> Iterator[Row]:
    for length, most in ((60, 5), (150, 20)):
        cost = bench.once(bench.cli, "optimize", bench.write("kernel.s", workloads.kernel(length)),
                          "--format", "json", "-o", bench.scratch / "optimized.s")
        report = json.loads(cost.output)
        yield Row(f"optimize a loop of {length} instructions",
                  f"{cost.seconds:.2f} s, {cost.megabytes:.0f} MB: {report['before']:g} to {report['after']:g} "
                  f"cycles, bound {report['bound']:g}",
                  f"{most} s, 500 MB", cost.seconds < most and cost.megabytes < 500 and report["verified"])
    cost = bench.once(bench.cli, "optimize", bench.write("program.s", workloads.full_store()), "--all",
                      "--format", "json", "-o", bench.scratch / "optimized.s")
    rows = json.loads(cost.output)["functions"]
    yield Row("optimize every function of a full local store",
              f"{cost.seconds:.0f} s, {cost.megabytes:.0f} MB: {sum(bool(row['measure']) for row in rows)} of "
              f"{len(rows)} functions gain", "120 s, 1,000 MB", cost.seconds < 120 and cost.megabytes < 1000)


def main() -> int:
    print("| Work | Measured | Target | Met |\n|---|---|---|---|")
    all_met = True
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(sys.argv[1]), Path(scratch))
        for part in (analysis, execution, window, c_edits, pictures, growth, optimizer):
            for row in part(bench):
                print(f"| {row.work} | {row.measured} | {row.target} | {'yes' if row.met else 'no'} |", flush=True)
                all_met &= row.met
    print("\nllvm-mca has no SPU model. It timed as many instructions of the same kinds for the Cortex-A55.")
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
