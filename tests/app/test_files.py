"""Opening, saving and closing, and what other programs do to the file."""

import shutil
import subprocess
import unittest

from harness import PROGRAM, WindowTest
from samples import COUNT, LOOP, LOOP_CYCLES, assemble, executable, mnemonics

FASTER = LOOP.replace("\ta\t$8,$7,$6\n\tstqd\t$8", "\tlnop\n\tstqd\t$7")
LONG = "hottest:\n" + "\tnop\n" * 100 + "\tbrnz\t$5,hottest\n"
CHANGED = "Another program has changed this file.*"


class Files(WindowTest):
    def start_with_an_edit(self, folder="."):
        (self.home / folder).mkdir(exist_ok=True)
        self.path = self.write(f"{folder}/sample.s", LOOP)
        app = self.start(self.path)
        app.line(COUNT)
        app.key("End", "Up", "alt+Up")
        app.find("• sample.s", "frame")
        return app

    def test_an_outside_change_reloads(self):
        path = self.write("sample.s", LOOP)
        app = self.start(path)
        app.wait_for_cycles(LOOP_CYCLES)
        self.write("new.s", FASTER).replace(path)
        app.find(r"The file has changed, and was loaded again\. Saves 2 cycles\.")
        self.assertEqual((app.source(), app.cycles()), (FASTER, LOOP_CYCLES - 2))

    def test_a_reload_keeps_the_loop_and_the_scroll_position(self):
        def two_loops(step):
            return "\n\nsecond:\n" + f"\tai\t$3,$3,{step}\n" * 80 + "\tbrnz\t$3,second\n" + LONG

        path = self.write("sample.s", two_loops(1))
        app = self.start(path)
        app.cycles()
        app.key("ctrl+bracketright", "End")
        app.line(84)
        path.write_text(two_loops(2))
        app.row(r"Line 83: ai \$3,\$3,2")
        app.find("Loop second · .*")

    def test_unsaved_edits_and_a_newer_file_both_survive(self):
        app = self.start_with_an_edit()
        edited = app.source()
        self.path.write_text(FASTER)
        app.find(CHANGED)
        app.press("Keep My Edits")
        app.wait_until_gone(CHANGED)
        app.key("ctrl+s")
        app.answer(r"Overwrite the Newer File\?", "Cancel")
        self.assertEqual((app.source(), self.path.read_text()), (edited, FASTER))

        self.path.write_text(FASTER + "# again\n")
        app.press("Reload")
        app.wait_for_source(FASTER + "# again\n")
        app.key("ctrl+z")
        app.wait_for_source(edited)

    def test_a_failed_save_says_so_and_keeps_the_edits(self):
        app = self.start_with_an_edit("folder")
        edited = app.source()
        shutil.rmtree(self.home / "folder")
        app.key("ctrl+s")
        app.answer("Cannot Save the File", "Close")
        app.find("• sample.s", "frame")
        self.assertEqual(app.source(), edited)

    def test_closing_asks_first(self):
        app = self.start_with_an_edit()
        edited = app.source()
        app.key("ctrl+w")
        app.answer(r"Save Changes\?", "Cancel")
        self.assertEqual(self.path.read_text(), LOOP)
        app.key("ctrl+q")
        app.press("Save", within=app.focus(r"Save Changes\?"))
        app.wait_for_exit()
        self.assertEqual(self.path.read_text(), edited)
        self.assertEqual(list(self.home.glob(".local/state/spuvis/*")), [])

    def test_unsaved_edits_survive_a_crash(self):
        app = self.start_with_an_edit()
        edited = app.source()
        app.wait(lambda: list(self.home.glob(".local/state/spuvis/*.unsaved")), "a recovery copy")
        app.kill()
        app = self.start()
        app.find("These unsaved edits were recovered.*")
        self.assertEqual((app.source(), self.path.read_text()), (edited, LOOP))
        app.key("ctrl+w")
        app.answer(r"Save Changes\?", "Discard")
        app.find("Make SPU Code Fast")
        self.assertEqual(list(self.home.glob(".local/state/spuvis/*")), [])

    def test_files_open_in_tabs_of_one_window(self):
        app = self.start()
        app.key("ctrl+o")
        app.choose_file("Open", self.write("first <&>.s", LOOP))
        app.find("first <&>.s", "frame")
        subprocess.run([PROGRAM, self.write("second.s", FASTER)], check=True)
        app.find("second.s", "frame")
        app.key("ctrl+w")
        app.find("first <&>.s", "frame")
        app.key("ctrl+q")
        app.wait_for_exit()

        app = self.start()
        app.click(app.find("New, Recent and Example Files"))
        app.choose("second.s")
        app.wait_for_cycles(LOOP_CYCLES - 2)

    def test_a_tab_that_opened_behind_another_is_drawn_and_takes_keys(self):
        app = self.start(*(self.write(name, LOOP) for name in ("a.s", "b.s", "c.s")))
        for name in ("b.s", "a.s"):
            app.key("ctrl+Prior")
            app.find(name, "frame")
            app.key("End", "Up", "alt+Up")
            app.find(f"• {name}", "frame")

    def test_a_file_of_no_known_kind_is_offered_as_a_dump(self):
        dump = b"".join(word.to_bytes(4, "big") for word in assemble(self.write("sample.s", LOOP)))
        app = self.start(self.write("store.bin", dump))
        app.answer("Address of the Dump", "Open", "0x1000")
        app.find("Loop 0x1008")

    def test_pasted_text_opens_as_a_document(self):
        app = self.start(self.write("sample.s", LOOP))
        app.line(COUNT)
        app.key("F6", "ctrl+a", "ctrl+c", "ctrl+w")
        app.find("Make SPU Code Fast")
        app.key("ctrl+v")
        app.find("• pasted-1.s", "frame")
        self.assertEqual((app.source(), app.cycles()), (LOOP, LOOP_CYCLES))

    def test_the_diagram_copies_as_text(self):
        app = self.start(self.write("sample.s", LOOP))
        app.line(COUNT)
        app.key("ctrl+shift+c")
        # A picture that is slow to draw puts up a dialog, which would take the next keys.
        app.find("Copied the diagram as a picture")
        app.focus()
        app.key("ctrl+c", "F6", "ctrl+End", "ctrl+v")
        app.wait(lambda: "waits 5 for $7" in app.source(), "the diagram's text")

    def test_what_cannot_be_opened_says_why(self):
        app = self.start(self.home / "missing.s")
        app.find("missing.s: .*", "label", app.focus("Cannot Open the File"))
        app.answer("Cannot Open the File", "Close")
        app.find("Make SPU Code Fast")

    def test_a_binary_is_dragged_and_saved_as_source(self):
        binary = executable(assemble(self.write("sample.s", LOOP)))
        path = self.write("program.elf", binary)
        app = self.start(path)
        app.wait_for_cycles(LOOP_CYCLES)
        app.drag(app.row(r"Line \d+: ai \$5,.*"), app.above(app.row(r"Line \d+: a .*")))
        app.find(r"−\d+ since opened")
        app.key("ctrl+s")
        app.choose_file("Save As", self.home / "program.s")
        app.find(r"program\.s", "frame")
        self.assertEqual(path.read_bytes(), binary)
        self.assertEqual(mnemonics((self.home / "program.s").read_text())[1:4], ["lqd", "ai", "a"])

    def test_a_patched_copy_holds_the_new_order(self):
        words = assemble(self.write("sample.s", LOOP))
        app = self.start(self.write("program.elf", executable(words)))
        app.cycles()
        app.key("End", "Up", "alt+shift+Up")
        app.find("• program.elf", "frame")
        app.command("save-patched")
        app.choose_file("Save Patched Copy", self.home / "copy.elf")
        app.wait((self.home / "copy.elf").exists, "the copy")
        words[6:8] = words[7], words[6]
        self.assertEqual((self.home / "copy.elf").read_bytes(), executable(words))

    def test_marks_correct_the_guess_at_what_is_code(self):
        dump = b"".join(word.to_bytes(4, "big") for word in assemble(self.write("sample.s", LOOP)))
        app = self.start()
        app.command("open-dump")
        app.choose_file("Open Local-Store Dump", self.write("store.bin", dump))
        app.answer("Address of the Dump", "Open", "0x1000")
        app.cycles()
        app.command("mark-data")
        app.answer("Mark as Data", "Mark", "0x1000-0x1024")
        app.find("No Instructions")
        app.command("mark-code")
        app.answer("Mark as Code", "Mark", "0x1000-0x1024")
        app.find(r"Loop 0x1008")

    def test_preferences_reach_the_assembler(self):
        path = self.write("sample.S", "#if LEVEL == 1\n\tai\t$3,$3,1\n#elif LEVEL == 2\n\tfa\t$3,$3,$3\n#endif\n")
        app = self.start(path, settings={"defines": "['LEVEL=1']"})
        app.line(2)
        app.key("ctrl+comma")
        app.focus("Preferences")
        field = app.find("Defined names.*", "text")
        app.click(field)
        app.key("ctrl+a")
        app.type("LEVEL=2\n")
        app.line(4)


if __name__ == "__main__":
    unittest.main()
