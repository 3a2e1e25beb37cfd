"""Edits by keyboard, typing and advice, and the views that follow them."""

import unittest

from harness import DIAGRAM, WindowTest
from samples import ADD, LOOP, LOOP_CYCLES, MACROS, mnemonics

BRANCHY = """\
top:\tai\t$3,$3,-1
\tbrz\t$4,skip
\tfm\t$5,$5,$5
\tfm\t$5,$5,$5
skip:\tbrnz\t$3,top
\tbi\t$0
"""


class Editing(WindowTest):
    def start_on(self, source, **options):
        self.path = self.write("sample.s", source)
        app = self.start(self.path, **options)
        app.cycles()
        return app

    def test_a_reorder_by_keyboard_alone(self):
        app = self.start_on(LOOP)
        app.key("End", "Up")
        app.find(r"Line 12, at .*")
        app.key("alt+Up", "alt+Up", "alt+Up", "alt+Up")
        app.wait(lambda: mnemonics(app.source()) == ["lqd", "ai", "a", "stqd", "ai", "ai", "bi"], "four moves")
        self.assertLess(app.cycles(), LOOP_CYCLES)
        app.key("Down", "alt+Down", "alt+Down", "alt+Down", "alt+Down")
        app.find(r"Line \d+ reads \$8, which line \d+ writes; keep them in order", "label")
        app.key("ctrl+s")
        app.find(r"sample\.s", "frame")
        self.assertEqual(self.path.read_text(), app.source())

    def test_no_ops_are_inserted_deleted_and_laid_out(self):
        app = self.start_on(LOOP)
        app.key("Home", "l")
        app.row("Line 7: lnop")
        app.key("Delete")
        app.wait_for_source(LOOP)
        app.key("End", "n", "n", "n")
        app.wait(lambda: app.source().count("\tnop") == 3, "three nops")
        self.assertGreater(app.cycles(), LOOP_CYCLES)
        app.key("ctrl+p")
        app.wait_for_cycles(LOOP_CYCLES)
        self.assertEqual(mnemonics(app.source()), mnemonics(LOOP))

    def test_the_diagram_follows_typing_and_outlasts_errors(self):
        app = self.start_on(LOOP)
        app.key("Home", "Down", "Return", "End")
        app.type("7")
        app.row(rf"Line {ADD}: a \$8,\$7,\$67")
        app.wait_until_placed(DIAGRAM)
        top = app.point(app.find(DIAGRAM), down=0)
        app.type(",")
        app.wait_until_placed("The source has 1 error. This is the last good diagram.")
        self.assertEqual(app.point(app.find(DIAGRAM), down=0), top)
        app.find(f"Line {ADD}: .*", "label", app.find("Errors and warnings"))
        app.row(rf"Line {ADD}: a \$8,\$7,\$67")
        app.key("BackSpace")
        app.wait_until_gone("Errors and warnings")

    def test_typing_and_moving_share_one_history(self):
        app = self.start_on(LOOP)
        app.key("End", "Up", "alt+Up")
        app.find("• sample.s", "frame")
        moved = app.source()
        app.key("F6", "ctrl+End")
        app.type("#")
        app.wait_for_source(moved + "#")
        app.key("ctrl+z")
        app.wait_for_source(moved)
        app.key("ctrl+z")
        app.wait_for_source(LOOP)
        app.find(r"sample\.s", "frame")

    def test_foreign_bytes_and_line_ends_survive_typing(self):
        original = b"\xef\xbb\xbf# caf\xe9 \x82\xa0\r\n" + LOOP.replace("\n", "\r\n").encode()
        app = self.start_on(original)
        app.key("F6", "ctrl+Home", "End")
        app.type("!\n# 2")
        app.wait(lambda: "!\n# 2\n" in app.source(), "the typing")
        app.key("ctrl+s")
        app.find(r"sample\.s", "frame")
        self.assertEqual(self.path.read_bytes(), original.replace(b"\xa0", b"\xa0!\r\n# 2"))

    def test_a_file_with_errors_opens_and_lists_each(self):
        app = self.start(self.write("bad.s", "\tlqq\t$3,0($4)\n\tai\t$3,$3,1\n\ta\t$3\n"))
        app.find("The Source Has Errors")
        app.find("Line 1: .*lqq.*")
        app.find("Line 3: .*")
        app.key("F8", "shift+End", "Delete", "Down", "Down", "shift+End", "Delete")
        app.line(2)

    def test_search_and_completion(self):
        app = self.start_on(LOOP)
        app.key("ctrl+f")
        app.wait_until_placed("Find")
        app.type("stqd")
        app.find("1 of 1")
        app.find(r"Line 9, at .*")
        app.key("Escape", "ctrl+End")
        app.type("\tshuf")
        app.find("shufb", "label")
        app.key("Down", "Return")
        app.wait_for_source(LOOP + "\tshufb")

    def test_a_channel_is_completed_in_any_case(self):
        app = self.start_on(LOOP)
        app.key("F6", "ctrl+End")
        app.type("\twrch $mfc_wrtagm")
        app.wait_for_source(LOOP + "\twrch $mfc_wrtagm")
        app.find("MFC_WrTagMask", "label")
        app.wait_until_gone("MFC_WrTagUpdate", "label")
        app.key("Down", "Return")
        app.wait_for_source(LOOP + "\twrch $MFC_WrTagMask")

    def test_typing_at_the_end_of_a_scrolled_source_lists_the_error(self):
        path = self.copy_example("drag-me.s")
        app = self.start(path)
        app.wait_for_cycles(35)
        app.key("F6", "ctrl+End")
        app.type("\tzzz")
        app.find(rf"Line {len(path.read_text().splitlines()) + 1}: 'zzz' .*")

    def test_advice_applies_as_one_edit(self):
        unhinted = LOOP.replace("\thbrr\t.Lend,.Lloop", "")
        app = self.start_on(unhinted)
        before = app.cycles()
        app.press(".* hint.*")
        app.find(r"−\d+ since opened")
        self.assertLessEqual(app.cycles(), LOOP_CYCLES)
        self.assertIn("hbrr", app.source())
        app.key("ctrl+z")
        app.wait_for_cycles(before)
        self.assertEqual(app.source(), unhinted)

    def test_the_view_and_processor_switches(self):
        app = self.start_on(LOOP.replace("\ta\t", "\tdfa\t"))
        on_cell = app.cycles()
        app.click(app.find("Steady"))
        app.row("Previous iteration, line 13: .*")
        app.row("Next iteration, line 7: .*")
        app.key("ctrl+i")
        app.wait(lambda: not any("iteration" in name for name in app.rows()), "the ghosts to go")
        app.click(app.find("eDP"))
        app.wait(lambda: app.cycles() < on_cell, "faster double precision")

    def test_a_branch_flips(self):
        app = self.start_on(BRANCHY)
        falling = app.cycles()
        app.key("Home", "Down", "t")
        app.find(".*line 2 is taken.*")
        self.assertNotEqual(app.cycles(), falling)
        app.click(app.line(2), across=0.93)
        app.wait_for_cycles(falling)

    def test_a_call_unfolds(self):
        app = self.start_on(MACROS)
        app.row(r"Line 7: scale \$10,0")
        app.key("Home", "space")
        app.row("Line 7: fm .*")
        app.find(r"Line 7, at 0x8\. Defined in sample\.s, line 4\.")

    def test_pixels_and_their_unit_travel_with_the_file(self):
        app = self.start_on(LOOP)
        app.find("Pixels per iteration", "text").queryEditableText().setTextContents("4")
        app.find(r"3\.50", "label")
        app.press("Note the Count and Its Unit")
        app.answer("Note the Count and Its Unit", "Write", "sample")
        app.find("Cycles/sample")
        self.assertRegex(app.source(), "# spuvis: 4 samples?\n")

    def test_lines_and_places_can_be_chosen(self):
        app = self.start_on(LOOP)
        app.key("ctrl+shift+l")
        app.answer("Select Lines", "Select", "7-9")
        app.find("Lines 7–9 · 9 cycles")
        app.key("ctrl+l")
        app.answer("Go To", "Go", "0x1c")
        app.find(r"Line 12, at 0x1c\.")
        app.find(rf"Loop \.Lloop · {LOOP_CYCLES} cycles")
        app.key("ctrl+bracketright")
        app.find(r"Function add · .*")


if __name__ == "__main__":
    unittest.main()
