"""The Prove dialog."""

import re
import unittest

from harness import WindowTest, name_of

TITLE = "Prove"
OLD = "\t.global\tf\nf:\n\tand\t$3,$3,$4\n\tbi\t$0\n"


class Proving(WindowTest):
    def retype(self, app, old, instruction):
        app.wait_until_placed("Source text", "text")
        app.click(app.line(3))
        app.key("F6", "Home", "shift+End")
        app.type(instruction)
        app.wait_for_source(OLD.replace(old, instruction))

    def test_another_spelling_is_equal_to_the_saved_file(self):
        app = self.start(self.write("f.s", OLD))
        self.retype(app, "and\t$3,$3,$4", "and $3,$4,$3")
        app.command("prove")
        app.find("Equal", within=app.focus(TITLE))

    def test_a_difference_from_a_snapshot_opens_as_a_run(self):
        path = self.write("f.s", OLD)
        app = self.start(path)
        app.cycles()
        app.command("add-snapshot")
        self.retype(app, "and\t$3,$3,$4", "or $3,$3,$4")
        app.key("ctrl+s")
        app.wait(lambda: "or $3" in path.read_text(), "the saved file")
        app.command("prove")
        dialog = app.focus(TITLE)
        app.find(r"On these inputs, f leaves another result in \$3\.", within=dialog)
        word = int(re.search(r"is now +(\w{8})", name_of(app.find(r".*\nis now .*", within=dialog)))[1], 16)
        app.press("Run the Counterexample", within=dialog)
        app.find(rf".*The function returned, with .*\(0x{word:x}\) in \$3.*")


if __name__ == "__main__":
    unittest.main()
