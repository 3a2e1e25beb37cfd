"""The main job: dragging instructions with the real pointer."""

import csv
import re
import unittest

from harness import DIAGRAM, WindowTest, name_of, xdotool
from samples import (
    ADD,
    BRANCH,
    COUNT,
    LOAD,
    LOOP,
    LOOP_CYCLES,
    MACROS,
    STEP_SOURCE,
    STORE,
    TWO_COPIES,
    mnemonics,
    steady_cycles,
)

NO_ALIAS = "# spuvis: file no-alias\n"
PROMISED_LOOP = "# spuvis: returns 1, no-alias\n" + LOOP.partition("\n")[2]


class Dragging(WindowTest):
    def start_on(self, source, **options):
        self.path = self.write("sample.s", source)
        return self.start(self.path, **options)

    def test_the_main_job_on_an_example(self):
        app = self.start()
        app.click(app.find("Drag Me", "label"))
        before = app.cycles()
        original = app.source()
        advice = name_of(app.find(r"Drag line \d+ (above|below) line \d+\. Saves .*"))
        mover, side, target, gain = re.match(r"Drag line (\d+) (\w+) line (\d+)\. Saves (\d+)", advice).groups()

        load = app.row(r"Line \d+: lqd \$px0,.*")
        app.hold(load)
        app.move_to(app.below(app.row(r"Line \d+: stqd \$px0,.*")))
        app.find(r".*\$px0.*line \d+.*keep them in order.*", "label")
        app.release()

        app.hold(app.line(mover))
        app.move_to(getattr(app, side)(app.line(target)))
        app.find(rf"Saves {gain} cycles?\. It goes .*")
        self.assertEqual(app.source(), original, "neither the refused drop nor the preview may edit")
        app.release()
        app.find(f"−{gain} since opened")
        self.assertEqual(app.cycles(), before - int(gain))

        app.key("ctrl+z")
        app.wait_for_cycles(before)
        self.assertEqual(app.source(), original)
        app.key("ctrl+shift+z")
        app.wait_for_cycles(before - int(gain))

        app.key("ctrl+s")
        app.choose_file("Save As", self.home / "faster.s")
        app.find(r"faster\.s", "frame")
        self.assertEqual(steady_cycles(self.home / "faster.s"), before - int(gain))

        app.key("ctrl+e")
        app.choose_file("Export", self.home / "faster.png")
        app.wait((self.home / "faster.png").exists, "the picture")
        self.assertEqual((self.home / "faster.png").read_bytes()[:4], b"\x89PNG")
        app.key("ctrl+shift+e")
        app.choose_file("Export", self.home / "faster.csv")
        app.wait((self.home / "faster.csv").exists, "the table")
        issues = [int(row["issue"]) for row in csv.DictReader((self.home / "faster.csv").read_text().splitlines())]
        self.assertEqual((issues[0], issues[-1] + 1), (0, before - int(gain)))

    def test_escape_cancels_and_shift_leaves_the_padding(self):
        app = self.start_on(LOOP)
        app.hold(app.line(COUNT))
        app.move_to(app.above(app.line(ADD)))
        app.find(r"Saves .* It goes above line 8\.")
        app.key("Escape")
        app.find("Drag an instruction to move it.*")
        app.release()

        app.hold(app.line(COUNT))
        app.move_to(app.above(app.line(ADD)))
        xdotool("keydown", "shift")
        app.find(r".* The no-ops stay as they are\.")
        app.release()
        xdotool("keyup", "shift")
        lines = LOOP.splitlines(keepends=True)
        lines.insert(ADD - 1, lines.pop(COUNT - 1))
        app.wait_for_source("".join(lines))

    def test_a_run_moves_together(self):
        app = self.start_on(LOOP.replace("ai\t$3,$3,16", "ori\t$9,$6,0"))
        app.click(app.line(STEP_SOURCE))
        xdotool("keydown", "shift")
        app.click(app.line(COUNT))
        xdotool("keyup", "shift")
        app.find(r"Line 12, at .*")
        app.drag(app.line(STEP_SOURCE), app.above(app.line(ADD)))
        app.find(r"−\d+ since opened")
        self.assertEqual(mnemonics(app.source()), ["lqd", "ai", "ori", "ai", "a", "stqd", "bi"])

    def test_a_refusal_over_memory_offers_the_promise(self):
        app = self.start_on(TWO_COPIES)
        app.drag(app.line(4), app.above(app.line(3)))
        app.press("Pointers Never Overlap")
        app.find(".* Move it again.")
        app.wait_for_source(NO_ALIAS + TWO_COPIES)
        app.row(r"Line 7: bi.*")
        app.drag(app.line(5), app.above(app.line(4)))
        app.find(r"−\d+ since opened")
        self.assertEqual(mnemonics(app.source()), ["lqd", "lqd", "stqd", "stqd", "bi"])

    def test_a_promise_is_a_note_that_can_be_undone(self):
        app = self.start_on(TWO_COPIES)
        app.find("Results", "check box").queryAction().doAction(0)
        app.wait_for_source("# spuvis: file returns 1\n" + TWO_COPIES)
        app.key("ctrl+shift+n")
        app.wait_for_source(NO_ALIAS + "# spuvis: file returns 1\n" + TWO_COPIES)
        app.find("Results", "check box").queryAction().doAction(0)
        app.wait_for_source(NO_ALIAS + TWO_COPIES)
        app.key("ctrl+z", "ctrl+z", "ctrl+z")
        app.wait_for_source(TWO_COPIES)

    def test_off_the_top_is_the_previous_iteration(self):
        app = self.start_on(PROMISED_LOOP)
        app.hold(app.line(LOAD))
        app.move_to(app.point(app.find(DIAGRAM), down=0.005))
        app.find(r"Saves .* of the previous iteration, and a copy ahead of the loop\.")
        app.release()
        app.find(r"−\d+ since opened")
        prologue, loop = app.source().split(".Lloop:")
        self.assertEqual((mnemonics(prologue), mnemonics(loop)[0]), (["lqd"], "a"))
        self.assertLess(app.cycles(), LOOP_CYCLES)

    def test_the_ghost_of_the_previous_iteration_takes_a_drop(self):
        app = self.start_on(PROMISED_LOOP, settings={"view": "'steady'"})
        app.drag(app.line(LOAD), app.above(app.row(f"Previous iteration, line {BRANCH}: .*")))
        app.find(r"−\d+ since opened")
        self.assertEqual(mnemonics(app.source()), ["lqd", "a", "stqd", "ai", "ai", "ai", "lqd", "bi"])

    def test_the_timeline_drags_too(self):
        app = self.start_on(LOOP, settings={"timeline": "true"})
        app.drag(app.line(COUNT), app.above(app.line(STORE)))
        app.find(r"−\d+ since opened")
        self.assertEqual(mnemonics(app.source()), ["lqd", "a", "ai", "stqd", "ai", "ai", "bi"])

    def test_the_view_scrolls_at_its_edge(self):
        app = self.start_on("start:\n\til\t$4,1\n" + "\tai\t$3,$3,1\n" * 60 + "\tbi\t$0\n")
        self.assertNotIn("Line 63: bi $0", app.rows())
        app.hold(app.line(2))
        app.move_to(app.point(app.find(DIAGRAM), down=1.04))
        app.line(63)
        app.key("Escape")
        app.release()

    def test_a_macro_call_moves_as_a_whole(self):
        app = self.start_on(MACROS)
        app.drag(app.line(7), app.below(app.line(9)))
        app.find(r".*\$3.*line \d+.*keep them in order.*", "label")
        app.drag(app.line(8), app.below(app.line(9)))
        app.find("• sample.s", "frame")
        self.assertEqual(mnemonics(app.source().split("kernel:")[1]), ["scale", "ai", "scale", "bi"])

    def test_a_drag_inside_a_macro_asks_what_to_change(self):
        app = self.start_on(MACROS, settings={"fold-calls": "false"})
        for button, definition, calls in (
            ("Reorder the Definition", ["lqd", "ai", "fm"], ["scale", "scale", "ai", "bi"]),
            ("Expand This Call", ["lqd", "fm", "ai"], ["lqd", "ai", "fm", "scale", "ai", "bi"]),
        ):
            app.drag(app.row("Line 7: ai .*"), app.above(app.row("Line 7: fm .*")))
            app.answer(r"Reorder the Macro\?", button)
            app.find("• sample.s", "frame")
            self.assertEqual([mnemonics(part) for part in app.source().split("kernel:")], [definition, calls])
            app.key("ctrl+z")
            app.wait_for_source(MACROS)


if __name__ == "__main__":
    unittest.main()
