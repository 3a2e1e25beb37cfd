"""The Optimize dialog."""

import unittest

from harness import WindowTest, is_enabled

TITLE = "Optimize"


class Optimizing(WindowTest):
    def open_dialog(self, path):
        app = self.start(path)
        app.cycles()
        app.key("ctrl+shift+o")
        return app, app.focus(TITLE)

    def apply(self, app, dialog):
        app.press("Apply", within=dialog)
        app.wait_until_gone(TITLE, dialog.getRoleName())
        app.focus()

    def test_a_result_applies_as_one_edit(self):
        path = self.copy_example("2-simd.s")
        original = path.read_text()
        app, dialog = self.open_dialog(path)
        app.find(r"From 29 to [3-7].* cycles .* rewrite.*", within=dialog)
        app.find(r".*• .*buffers are apart.*", within=dialog)
        self.apply(app, dialog)
        app.find(r"Loop \.L\w+_kernel · .*")

        app.key("ctrl+s")
        app.wait(lambda: "# Kernel" in path.read_text(), "the new source")
        app.key("ctrl+z")
        app.find(r"Loop scan · 29 cycles")
        app.key("ctrl+s")
        app.wait(lambda: path.read_text() == original, "the old source")

    def test_a_factor_is_chosen_from_the_sweep(self):
        app, dialog = self.open_dialog(self.copy_example("2-simd.s"))
        app.key("alt+w")
        app.find(r"×8: .*", "label", dialog)
        app.click(app.find(r"×2: .*", "label", dialog))
        self.apply(app, dialog)
        app.find(r"Loop \.L\w+_kernel · \d+ cycles")
        self.assertIn("# Kernel: 2 iterations", app.source())

    def test_chosen_functions_apply_as_one_edit(self):
        body = "lqd $10,0($4)\nmpy $10,$10,$10\nstqd $10,0($4)\nai $4,$4,16\nai $5,$5,-1\nbrnz $5,1b\nbi $lr\n"
        path = self.write("two.s", "".join(f".global {name}\n{name}: nop\n1: {body}" for name in ("first", "second")))
        app, dialog = self.open_dialog(path)
        app.key("alt+f")
        app.find(r"2 of 2 functions are faster.*", within=dialog)
        app.click(app.find("first", "check box", dialog))
        self.apply(app, dialog)
        app.key("ctrl+s")
        app.wait(lambda: ".Lsecond_kernel" in path.read_text(), "the new source")
        self.assertNotIn(".Lfirst_kernel", path.read_text())

    def test_a_search_can_be_cancelled(self):
        # However clever the search gets with one loop, hundreds of them take long.
        steps = "mpy $10,$10,$10\nshufb $10,$10,$6,$7\n" * 8
        body = f"lqd $10,0($4)\n{steps}stqd $10,0($4)\nai $4,$4,16\nai $5,$5,-1\nbrnz $5,1b\nbi $lr\n"
        source = "".join(f".global f{number}\nf{number}: nop\n1: {body}" for number in range(200))
        app, dialog = self.open_dialog(self.write("many.s", source))
        app.key("alt+f")
        app.find("All functions", within=dialog)
        app.press("Cancel", within=dialog)
        app.find("Search Cancelled", within=dialog)
        self.assertFalse(is_enabled(app.find("Apply", "push button", dialog)))

    def test_a_refusal_gives_its_cause(self):
        source = "top: lqr $3,flag\nbrz $3,top\nbi $lr\n.data\n.align 4\nflag: .long 0\n"
        app, dialog = self.open_dialog(self.write("waiting.s", source))
        app.find("Cannot Optimize", within=dialog)
        app.find(r".*load on line 1 waits for memory to change.*", within=dialog)


if __name__ == "__main__":
    unittest.main()
