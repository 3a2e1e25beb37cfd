"""Starting a file, and the editor's help with it."""

import json
import subprocess
import unittest

import pyatspi
from harness import WindowTest, is_enabled, text_of
from test_running import CLI

LOOP = "main:\ntop: ai $3,$3,-1  # top\nai $4,$4,1\nbrnz $3,top\nstop\n"


class Writing(WindowTest):
    def test_an_empty_file_opens_and_a_new_one_starts(self):
        app = self.start(self.write("empty.s", ""))
        self.assertEqual(app.source(), "")
        app.key("ctrl+n")
        app.focus("new-1.s")
        app.type("lnop\n")
        app.line(1)

    def test_a_template_runs(self):
        app = self.start()
        app.key("ctrl+h")
        app.choose("New From _?Template")
        app.choose("_?Function")
        app.focus("new-1.s")
        app.key("F5")
        app.find(r".*The function returned, with 42 .*")

    def test_replacing_and_renaming_are_each_one_step(self):
        app = self.start(self.write("loop.s", LOOP))
        app.cycles()
        app.command("replace")
        app.find("Find", "entry").queryEditableText().setTextContents("$4")
        app.find("Replace with", "text").queryEditableText().setTextContents("$40")
        app.find("1 of 2")
        app.press("Replace All")
        replaced = LOOP.replace("$4", "$40")
        app.wait_for_source(replaced)

        source = app.find("Source text", "text")
        source.queryText().setCaretOffset(replaced.index("top"))
        app.command("rename-label")
        app.answer("Rename Label", "Rename", "again")
        app.wait_for_source(replaced.replace("top:", "again:").replace(",top", ",again"))

        app.click(source, button=3)
        app.choose("_?Undo")
        app.wait_for_source(replaced)

    def test_the_best_move_is_made(self):
        app = self.start(self.copy_example("drag-me.s"))
        before = app.cycles()
        app.press("Make the Move")
        app.wait(lambda: app.cycles() < before, "fewer cycles")

    def test_a_snapshot_is_compared_and_restored(self):
        app = self.start(self.write("loop.s", LOOP))
        app.cycles()
        app.key("ctrl+d")
        app.find("Source text", "text").queryEditableText().insertText(0, "lnop\n", 5)
        app.press("Differences")
        lines = app.find("Lines that differ", within=app.focus("Differences"))
        self.assertTrue(text_of(lines).startswith("@@ -1,3 +1,4 @@\n+lnop\n main:\n"))
        app.key("Escape")
        app.focus()
        app.press("Restore loop.s")
        app.wait_for_source(LOOP)

    def test_the_set_up_serves_run_all_and_the_command_line(self):
        path = self.write("f.s", "f: " + "lnop\n" * 7 + "stop 0x2000\n")
        app = self.start(path)
        app.line(2)
        app.key("ctrl+r")
        dialog = app.focus("Set Up Run")
        app.find("Clock in MHz.*", "text", dialog).queryEditableText().setTextContents("1")
        app.press("Step", within=dialog)
        app.focus()
        app.find("Paused after 0 .*")
        app.key("ctrl+d")
        app.press("Run All")
        app.find("8.00")

        app.key("ctrl+r")
        app.press("Keep in Source", within=app.focus("Set Up Run"))
        app.find("The set-up now stands in the source’s comments.")
        app.command("save")
        app.wait(lambda: "--clock 1" in path.read_text(), "the file to be saved")
        report = json.loads(subprocess.check_output([CLI, "run", path, "--format", "json"]))
        self.assertEqual(report["microseconds"], 8)

    def test_the_keyboard_lives_on_after_a_submenu(self):
        app = self.start(self.copy_example("drag-me.s"))
        app.cycles()
        app.key("F10")
        item = app.menu_item("Save _?As…")
        app.key("Down")
        app.wait(lambda: item.getState().contains(pyatspi.STATE_FOCUSED), "the second item")
        app.key("Down", "Right")
        app.menu_item("_?PNG Picture…")
        app.key("Escape")
        app.wait_until_gone("_?PNG Picture…")
        app.key("ctrl+d")
        self.assertTrue(is_enabled(app.find("Restore drag-me.s")))


if __name__ == "__main__":
    unittest.main()
