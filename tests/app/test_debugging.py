"""Pausing a run, going back in it, and finding everything again after a crash."""

import unittest

from harness import WindowTest, name_of, text_of

COUNTER = """\
        .equ    count, 3
main:   il      $count, 5
again:  ai      $count, $count, -1
        brsl    $0, keep
        brnz    $count, again
        stop    0x2000
keep:   stqa    $count, total
        shufb   $5, $count, $count, $count
        bi      $0
        .data
        .align  4
total:  .space  16
"""


class Debugging(WindowTest):
    def open(self, path):
        app = self.start(path)
        app.cycles()
        return app

    def paused_after(self, count):
        self.app.find(rf"Paused after {count} instructions?, .*")

    def show(self, view):
        self.app.press(view, "page tab")

    def fill(self, name, text):
        self.app.find(name, "text").queryEditableText().setTextContents(text)

    def test_a_breakpoint_a_step_back_a_watchpoint_and_a_crash(self):
        path = self.write("counter.s", COUNTER)
        app = self.open(path)
        app.click(app.line(5), across=0)
        app.key("F5")
        self.paused_after(6)
        app.find(r"\$3 count +00000004 .*")
        app.key("shift+F7")
        self.paused_after(5)
        app.find(r"counter.s:9 +bi \$0")
        self.show("Calls")
        app.find(r"again\+4, at counter.s:4")

        self.show("Memory")
        self.fill("Address:length", "total:4")
        app.find(r".* (00000004 ){4} total")
        app.press("Watch")
        app.find("The run will pause when total:4 changes")
        app.key("F5")
        self.paused_after(6)
        app.key("F5")
        app.find(r"The store on counter.s:7 has changed the watched byte at .*")
        self.show("Instruction")
        app.find("Which bytes go where")
        app.press("What Wrote This", within=app.find("Watch", "push button").parent)
        self.paused_after(9)
        app.find(r"The store on counter.s:7 is about to write .*")

        app.key("ctrl+r")
        dialog = app.focus("Set Up Run")
        app.find("Clock in MHz.*", "text", dialog).queryEditableText().setTextContents("1")
        app.press("Step", within=dialog)
        app.focus()
        self.paused_after(0)
        app.key("ctrl+d")
        app.press("Rename counter.s")
        app.answer("Name the Version", "Rename", "first")
        stored = self.home / ".local" / "state" / "spuvis" / "files"
        app.wait(lambda: any(b"first" in file.read_bytes() for file in stored.iterdir()), "the state to be stored")
        app.kill()

        path.write_text("# A new first line.\n" + COUNTER)
        app = self.open(path)
        app.key("ctrl+b")
        app.find("Restore first")
        app.key("shift+F12")
        app.find(r"Line 6: brnz \$count, again")
        app.find("When total:4 changes")
        app.key("F5")
        self.paused_after(4)
        self.show("Memory")
        self.assertEqual(text_of(app.find("Address:length", "text")), "total:4")
        app.key("ctrl+r")
        app.find(r"spuvis-cli run .* --clock 1", within=app.focus("Set Up Run"))

    def test_steps_conditions_and_the_end_of_a_pause(self):
        app = self.open(self.write("counter.s", COUNTER))
        app.key("F7", "F7", "F7", "F11")
        self.paused_after(6)
        app.click(app.find("Breakpoint column"), down=0.02)
        self.show("Breakpoints")
        app.wait_until_placed("Remove Line 2: .*")
        app.press("Remove Line 2: .*")
        app.wait_until_gone("Remove Line 2: .*")
        self.fill("Where to pause", "keep")
        app.press("Add")
        self.fill("Pause only on a condition.*", "$count==1")
        app.key("F5")
        self.paused_after(21)
        app.key("shift+F11")
        self.paused_after(24)
        app.key("shift+F5")
        self.paused_after(21)

        self.show("Registers")
        app.find(r"\$3 count +00000001 .*")
        app.find("Source text", "text").queryEditableText().insertText(0, " ", 1)
        app.find("An edit has ended the run.*")
        app.wait_until_gone(r"\$3 count +00000001 .*")

    def test_a_recovered_draft_has_its_breakpoints(self):
        app = self.start()
        app.key("ctrl+n")
        app.focus("new-1.s")
        app.type("main: lnop\nstop")
        app.line(2)
        app.key("F12")
        state = self.home / ".local" / "state" / "spuvis"
        app.wait(lambda: any(b"stop" in file.read_bytes() for file in state.glob("files/*")), "the breakpoint")
        app.wait(lambda: any(b"stop" in file.read_bytes() for file in state.glob("*.unsaved")), "the text")
        app.kill()

        app = self.start()
        app.line(2)
        app.key("F5")
        self.paused_after(1)
        app.key("ctrl+q")
        app.press("Discard", within=app.focus("Save Changes\\?"))
        app.wait_for_exit()
        self.assertEqual(list(state.glob("files/*")), [])

    def test_transfers_and_an_image(self):
        app = self.open(self.copy_example("run/dma-single.s"))
        app.move_to(app.point(app.find("Breakpoint column"), down=0.95))  # where the panel is about to unfold
        app.key("F7")
        self.paused_after(0)
        self.show("Transfers")
        app.wait(lambda: app.search(r"Tag \d+ gets 4096 bytes .* cycles to go\.") or app.key("F7"), "a transfer")
        self.show("Image")
        for name, text in (("Image address", "0x3ff00"), ("Width", "64"), ("Height", "64")):
            self.fill(name, text)
        app.find("This image takes 4096 bytes, and only 256 follow that address.")
        self.fill("Image address", "0")
        self.assertEqual(name_of(app.find("Image of .*")), "Image of 64 by 64 pixels")


if __name__ == "__main__":
    unittest.main()
