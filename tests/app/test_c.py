"""C in the window. Most of it needs an SPU compiler, and is skipped without one."""

import os
import pathlib
import shutil
import unittest

from harness import PROGRAM, WindowTest, name_of

BUILT = pathlib.Path(os.environ.get("SPUVIS_CACHE", "")) / "spuvis" / "toolchain"
COMPILER = os.environ.get("SPU_CC") or ((BUILT / "recipe").exists() and str(BUILT / "bin" / "spu-elf-gcc"))
SOURCE = """\
#include "step.h"
void f(unsigned char *a, unsigned char *b, int n)
{
    for (int i = 0; i < n; i++) {
        int x = b[i];
        a[i] = x + STEP;
    }
}
"""
ASSEMBLY = "Compiled assembly"


@unittest.skipUnless(COMPILER, "there is no SPU compiler; build-aux/toolchain builds one")
class Editing(WindowTest):
    def start_on_c(self):
        self.write("step.h", "#define STEP 41\n")
        app = self.start(self.write("sample.c", SOURCE), environment={"SPU_CC": COMPILER})
        self.wait_for_operand(41)
        return app

    def wait_for_operand(self, number):
        self.app.row(rf"Line \d+: ah?i .*,{number}\b.*")
        self.app.wait(lambda: f",{number}\n" in self.app.text(ASSEMBLY), "the assembly")

    def test_the_diagram_follows_the_text_and_its_headers(self):
        app = self.start_on_c()
        self.assertEqual(app.source(), SOURCE)
        self.write("step.h", "#define STEP 43\n")
        self.wait_for_operand(43)
        app.click(app.row(r"Line \d+: stq.*"))
        app.key("F6", "End", "Left")
        app.type(" +")
        app.find(r"Line 6: expected expression.*")
        app.type(" 4")
        self.wait_for_operand(47)
        app.wait_until_gone(r"Line 6: expected expression.*")

    def test_flags_give_another_version(self):
        app = self.start_on_c()
        fast = app.cycles()
        app.press("Add Snapshot")
        app.click(app.find("Compiler flags", "text"))
        app.key("ctrl+a")
        app.type("-O0\n")
        app.wait(lambda: app.cycles() > 2 * fast, "the unoptimized loop")
        app.find("Variables on the stack")

    def test_wider_iterations_are_compared_by_their_work(self):
        app = self.start_on_c()
        self.write("sample.c", SOURCE.replace("unsigned char", "vector int").replace("int x", "vector int x"))
        app.find(r"The file has changed, and was loaded again\. [1-9]\d[\d.]*× as fast")
        app.find(r"[1-9]\d[\d.]*× as fast")

    def test_pasted_c_is_compiled(self):
        app = self.start(self.write("sample.c", SOURCE.replace('#include "step.h"', "#define STEP 41")),
                         environment={"SPU_CC": COMPILER})
        self.wait_for_operand(41)
        app.key("F6", "ctrl+a", "ctrl+c", "ctrl+w")
        app.find("Make SPU Code Fast")
        app.key("ctrl+v")
        app.find(r"• pasted-1\.c", "frame")
        self.wait_for_operand(41)

    def test_advice_leads_to_its_line(self):
        app = self.start_on_c()
        app.find(r".*declare the pointers __restrict.*")
        app.press("Show Line 6")
        text = app.find("Source text", "text").queryText()
        app.wait(lambda: SOURCE.count("\n", 0, text.caretOffset) == 5, "the cursor on line 6")

    def test_a_drag_offers_the_assembly(self):
        app = self.start_on_c()
        app.drag(app.row(r"Line \d+: stq.*"), app.above(app.row(r"Line \d+: lq.*")))
        app.find(r"The compiler orders these instructions\..*")
        app.command("edit-assembly")
        app.focus(r"• sample\.s")
        app.find("Best single move")
        app.row(r"Line \d+: ah?i .*,41\b.*")
        self.assertEqual((self.home / "sample.c").read_text(), SOURCE)

    def test_an_optimized_loop_opens_as_assembly(self):
        app = self.start_on_c()
        before = app.cycles()
        app.command("optimize")
        app.press("Open as Assembly", within=app.focus("Optimize"))
        app.focus(r"• sample\.s")
        app.find(r"Loop \.L\w+_kernel · .*")
        self.assertEqual((self.home / "sample.c").read_text(), SOURCE)
        app.key("ctrl+Page_Up")
        app.focus(r"sample\.c")
        self.assertEqual((app.source(), app.cycles()), (SOURCE, before))


class NoCompiler(WindowTest):
    def test_a_name_that_is_wrong_is_shown(self):
        app = self.start(self.write("sample.c", SOURCE), environment={"SPU_CC": "no-such-gcc"})
        app.find("There is no no-such-gcc.*")
        app.wait_for_source(SOURCE)

    @unittest.skipIf(shutil.which("spu-elf-gcc") or shutil.which("spu-gcc"), "a compiler is on the path")
    def test_a_build_that_fails_says_why(self):
        # The script refuses a folder with a blank in it, before it fetches anything.
        self.assertTrue((pathlib.Path(PROGRAM).parent / "spuvis-toolchain").exists())
        environment = {"SPU_CC": "", "PS3DEV": str(self.home), "XDG_CACHE_HOME": str(self.home / "my cache")}
        app = self.start(self.write("sample.c", SOURCE), environment=environment)
        app.press("Build the Compiler")
        self.assertRegex(name_of(app.find("toolchain: error: .*")), "a blank in it|packages are missing")


if __name__ == "__main__":
    unittest.main()
