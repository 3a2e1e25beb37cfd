"""Setting up a run, its results, and stepping through it."""

import csv
import json
import os
import shlex
import subprocess
import unittest

from harness import ROOT, WindowTest, name_of, text_of, walk

CLI = os.environ.get("SPUVIS_CLI", str(ROOT / "build" / "src" / "spuvis-cli"))
DIALOG = "Set Up Run"
STRIP = "Computation, waits and DMA over time"
SUM = """\
        .global sum
sum:    il      $4, 0
again:  a       $4, $4, $3
        ai      $3, $3, -1
        brnz    $3, again
        ori     $3, $4, 0
        br      twice
"""
TWICE = ".global twice\ntwice: a $3, $3, $3\nbi $0\n"


class Running(WindowTest):
    def open(self, path):
        app = self.start(path)
        app.cycles()
        return app

    def add_row(self, dialog, button, **texts):
        self.app.press(button, within=dialog)
        for name, text in texts.items():

            def empty_entry(start=name):
                entries = (node for node in walk(dialog) if node.getRoleName() == "text")
                named = (node for node in entries if name_of(node).startswith(start))
                return next((node for node in named if not text_of(node)), None)

            self.app.wait(empty_entry, name).queryEditableText().setTextContents(text)

    def test_the_dialog_and_its_command_line_run_alike(self):
        app = self.open(self.write("sum.s", SUM))
        other = self.write("the other.s", TWICE)
        app.key("F5")
        dialog = app.focus(DIALOG)
        app.find(".*no file defines twice.*", within=dialog)
        self.add_row(dialog, "Add a File", Source=str(other))
        self.add_row(dialog, "Add a Register", Register="3", Values="1.5")
        app.press("Run", within=dialog)
        app.find(".*'1.5' is not a whole number.*", within=dialog)
        app.find("Values", "text", dialog).queryEditableText().setTextContents("u16:0,10")
        command = name_of(app.find("spuvis-cli run .*u16:0,10", within=dialog))
        app.press("Run", within=dialog)

        report = json.loads(subprocess.check_output([CLI, *shlex.split(command)[1:], "--format", "json"]))
        app.find(r".*The function returned, with 110 \(0x6e\) in \$3\.")
        app.find(rf"{report['cycles']} cycles, .*")
        app.find(r".*10 × [\d.]+ cycles.*")

    def test_running_again_tells_whether_the_output_has_changed(self):
        path = self.copy_example("run/mailbox.s")
        original = path.read_text()
        app = self.open(path)
        app.key("F5")
        app.find("The file is as it was opened.*")

        app.click(app.line(28), across=0.3)
        app.key("alt+Down")
        app.find("The text has changed since this run.*")
        app.key("F5")
        app.find("The output is the same as when the file was opened.*")

        source = app.find("Source text", "text")
        source.queryEditableText().insertText(original.index("wrch"), "il $4, 1; ", len("il $4, 1; "))
        app.wait(lambda: app.key("F5") or app.search(".*it sends other mail\\."), "a changed output")
        app.key("ctrl+s")
        app.wait(lambda: "il $4, 1; " in path.read_text(), "the file to be saved")
        app.key("F5")
        app.find("The file is as it was saved.*")

    def test_stepping_shows_registers_and_the_stream(self):
        app = self.open(self.copy_example("run/mailbox.s"))
        app.click(app.line(29), across=0.3)
        app.key("F4")
        app.find(r"The run, from cycle 0 to \d+")
        app.find(r"\$3 .*0000000c .*")
        app.key("F7", "F7")
        app.find(r"Paused after 10 instructions, .*")
        app.press("Back to the Code")
        app.find(r"Loop reduce · .*")

    def test_the_strip_leads_into_the_run_and_the_profile_exports(self):
        app = self.open(self.copy_example("run/dma-single.s"))
        app.key("F5")
        app.find(r"32 DMA transfers moved 131072 bytes.*")
        app.click(app.find(STRIP))
        app.find(r"The run, from cycle 3\d{4} to 3\d{4}")

        app.command("show-run")
        app.wait_until_placed("Export the Run")
        app.click(app.find("Export the Run"))
        app.choose("Profile as _?CSV…")
        app.choose_file("Export the Run", self.home / "profile.csv")
        app.wait((self.home / "profile.csv").exists, "the profile")
        with (self.home / "profile.csv").open(newline="") as file:
            loops = {row["name"]: row["iterations"] for row in csv.DictReader(file) if row["kind"] == "loop"}
        self.assertEqual(loops, {"next_chunk": "16", "invert": "4096"})

    def test_an_endless_run_can_be_paused(self):
        app = self.open(self.write("endless.s", "# spuvis: run --max-cycles 0xffffffffffff\nmain: br main\n"))
        app.key("F5")
        app.find(r"Running… \d+ cycles so far")
        app.press("Pause")
        app.find(r"Paused after \d+ instructions, .*")
        app.key("F5")
        app.wait_until_gone("Paused after .*")
        app.press("Stop")
        app.find("F7 steps, and F5 runs to a breakpoint.")


if __name__ == "__main__":
    unittest.main()
