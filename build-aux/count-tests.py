"""Print how many single tests passed, from meson's logs: meson itself counts whole test programs."""

import json
import re
import sys
from collections import Counter
from pathlib import Path


def count(entry: dict[str, str]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for line in entry.get("stdout", "").splitlines():
        if line.startswith("not ok"):
            counts["failed"] += 1
        elif re.match(r"ok\b", line):
            counts["skipped" if "# skip" in line.lower() else "passed"] += 1
    if entry["result"] not in ("OK", "SKIP"):
        counts["failed"] = max(counts["failed"], 1)
    elif not counts:
        counts["passed" if entry["result"] == "OK" else "skipped"] = 1
    return counts


def main() -> None:
    total: Counter[str] = Counter()
    for log in sys.argv[1:]:
        for line in Path(log).read_text(encoding="utf-8").splitlines():
            total += count(json.loads(line))
    if total["skipped"]:
        print(f"{total['skipped']} skipped")
    print(f"{total['passed']} passed, {total['failed']} failed")


if __name__ == "__main__":
    main()
