"""The version table: snapshots, other files, runs, two diagrams side by side, and export."""

import csv
import unittest

from harness import WindowTest, is_enabled

# One pass takes 9 cycles, and 4 once the load no longer feeds the add.
SLOW = "top: ai $3,$3,16\nlqd $4,0($5)\na $6,$4,$4\nlnop\nfa $7,$6,$6\nbrnz $3,top\n"
FAST = "top: ai $3,$3,16\nlqd $4,0($5)\na $6,$8,$8\nlnop\nfa $7,$6,$6\nbrnz $3,top\n"


class Versions(WindowTest):
    def add_file(self, path):
        self.app.press("Add Files…")
        self.app.choose_file("Add Versions", path)

    def export(self, kind, name):
        path = self.home / name
        self.app.press(f"Export {kind}…")
        self.app.choose_file("Export Versions", path)
        self.app.wait(path.exists, name)
        return path

    def start_with_snapshot(self, path):
        app = self.start(path)
        app.cycles()
        app.key("ctrl+d")
        app.find("1.00×")
        return app

    def test_a_file_is_compared_with_a_snapshot_and_exported(self):
        app = self.start_with_snapshot(self.write("slow.s", SLOW))
        self.assertFalse(is_enabled(app.find("Side by Side", "push button")))
        self.add_file(self.write("fast.s", FAST))
        app.find("2.25×")
        app.find("Pixels per iteration of fast.s").queryEditableText().setTextContents("4")
        app.find("9.00×")

        with self.export("CSV", "table.csv").open(newline="") as file:
            rows = [(row["version"], row["cycles"], row["speedup"]) for row in csv.DictReader(file)]
        self.assertEqual(rows, [("slow.s", "9", "1"), ("fast.s", "4", "9")])
        self.assertTrue(self.export("PNG", "table.png").read_bytes().startswith(b"\x89PNG"))

        app.press("Side by Side")
        window = app.focus("Side by Side")
        for name in ("Diagram of slow.s", "Diagram of fast.s", "9 cycles · .*", "4 cycles · .*"):
            app.find(name, within=window)
        app.key("End", "Escape")
        app.wait_until_gone("Diagram of slow.s")

    def remove(self, name):
        """The table is built again, and until then its old buttons can still be found."""
        self.app.press(f"Remove {name}")
        self.app.wait_until_gone(f"Remove {name}")

    def test_rows_are_reordered_and_removed(self):
        app = self.start_with_snapshot(self.write("slow.s", SLOW))
        app.key("ctrl+d")
        app.find("Remove slow.s #2")
        self.add_file(self.write("fast.s", FAST))
        self.remove("slow.s #2")
        app.press("Move fast.s up")
        app.find("0.44×")
        self.remove("fast.s")
        self.remove("slow.s")
        app.wait(lambda: not is_enabled(app.find("Export CSV…", "push button")), "the table to be empty")

    def test_a_file_with_errors_is_named_and_not_added(self):
        app = self.start_with_snapshot(self.write("slow.s", SLOW))
        self.add_file(self.write("bad.s", "nop\nfrobnicate $3\n"))
        app.find(".*frobnicate.*", within=app.focus("Cannot Add the Version"))
        self.assertIsNone(app.search("Remove bad.s"))

    def test_running_adds_microseconds(self):
        counted = "# spuvis: run --entry f --clock 1\nf: {}stop 0x2000\n"
        app = self.start(self.write("eight.s", counted.format("lnop\n" * 7)))
        app.line(2)
        app.key("ctrl+d")
        self.add_file(self.write("two.s", counted.format("lnop\n") + ".rept 3\nlnop\n.endr\n"))
        app.find("1.60×")
        app.press("Run All")
        app.find("Run, µs")
        app.find("4.00×")


if __name__ == "__main__":
    unittest.main()
