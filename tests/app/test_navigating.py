"""Finding one's way in a program of many loops."""

import unittest

from harness import WindowTest
from samples import LOOP, LOOP_CYCLES, assemble, executable

HOT = 7


def function(number):
    """Its loop mostly skips the multiply. One of them goes round far more often than the others."""
    return f"""\
f{number}:\til\t$3,{5000 if number == HOT else 4}
top{number}:\tandi\t$4,$3,3
\tbrnz\t$4,join{number}
\tmpy\t$5,$3,$3
join{number}:\tai\t$3,$3,-1
\tbrnz\t$3,top{number}
\tbi\t$0
"""


COUNT = 20
CALLS = "".join(f"\tbrsl\t$0,f{number}\n" for number in range(COUNT))
PROGRAM = f"main:{CALLS}\tstop\t0x2000\n" + "".join(map(function, range(COUNT)))


class Navigating(WindowTest):
    def test_from_a_run_to_the_hottest_loop_and_its_caller_and_back(self):
        app = self.start(self.write("many.s", PROGRAM))
        app.find("Loop top0 · .*")
        app.key("F5")
        app.click(app.find(r"(?s).*in f7\n9\d% of the run.*", "label"))
        app.find("Loop top7 · .*")
        app.find(r"Steady follows the path that the last run took most\. The branch on line 73 is taken\.")
        app.find("Callers of f7")
        app.click(app.find("line 8 · 1 time", "label"))
        app.find("No caller of main")
        app.click(app.line(8))
        app.key("f")
        app.find("Callers of f7")
        app.key("alt+Left")
        app.find("No caller of main")
        app.key("alt+Left")
        app.find("Loop top7 · .*")
        app.key("alt+Right")
        app.find("No caller of main")

    def test_the_filter_and_the_graph(self):
        app = self.start(self.write("many.s", PROGRAM))
        app.wait_until_placed("Filter loops and functions")
        app.key("ctrl+shift+p")
        app.type("F13\n")
        app.find("Loop top13 · .*")
        app.wait_until_gone("Loop top0")
        app.key("ctrl+u")
        app.find("Block top13, on the hot path")
        app.press("Block 0x1d8 returns")
        app.row(r"Line \d+: bi \$0.*")

    def test_a_name_in_a_stripped_binary_is_kept(self):
        path = self.write("stripped.elf", executable(assemble(self.write("sample.s", LOOP))))
        app = self.start(path)
        app.find("Loop 0x8 · .*")
        app.command("name-place")
        app.answer("Name the Address", "Name", "brighten")
        app.find("Loop brighten · .*")
        app.key("ctrl+q")
        app.wait_for_exit()
        self.start(path).find("Loop brighten · .*")

    def test_a_link_reloads_when_its_target_changes(self):
        (self.home / "elsewhere").mkdir()
        target = self.write("elsewhere/target.s", LOOP)
        (self.home / "link.s").symlink_to("elsewhere/target.s")
        app = self.start(self.home / "link.s")
        app.wait_for_cycles(LOOP_CYCLES)
        target.write_text(LOOP.replace("\ta\t", "\tfa\t"))
        app.wait_for_cycles(LOOP_CYCLES + 4)


if __name__ == "__main__":
    unittest.main()
