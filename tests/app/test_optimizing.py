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
        app.find(r"Loop \.L\w+_kernel · 1\d cycles")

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
        # These chains fit in no order, and the solver has to try nearly every one to see that.
        adds = "".join(f"a ${r},$7,$8; shufb ${r},${r},${r},$9; stqd ${r},{16 * r}($3)\n" for r in range(10, 34))
        source = f"top: lqd $7,0($4)\n{adds}ai $5,$5,-1\nbrnz $5,top\nbi $lr\n"
        app, dialog = self.open_dialog(self.write("hard.s", source))
        app.key("alt+s", "ctrl+a")
        app.type("900\t")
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
