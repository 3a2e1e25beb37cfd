"""Every command can be found, and every menu and help window opens."""

import re
import unittest

from harness import ROOT, WindowTest
from samples import LOOP, LOOP_CYCLES


def read_all(folder, pattern):
    return "".join(path.read_text() for path in (ROOT / folder).rglob(pattern))


class Listing(unittest.TestCase):
    def setUp(self):
        table = (ROOT / "src" / "app" / "window" / "window-actions.c").read_text()
        rows = re.findall(r'^    \{"([\w-]+)", [\w |]+, (")?', table, re.M)
        rows += re.findall(r'add_switch\(self, "([\w-]+)", (")?', table)
        self.commands = {name for name, _ in rows}
        self.with_keys = {name for name, keys in rows if keys}

    def test_what_menus_and_buttons_name_is_what_exists(self):
        named = set(re.findall(r'[">]win\.([\w-]+)["<]', read_all("ui", "*.ui") + read_all("src/app", "*.c")))
        self.assertEqual(named - {"show-help-overlay"}, self.commands)

    def test_the_shortcuts_window_lists_every_key(self):
        listed = set(re.findall(r"win\.([\w-]+)", (ROOT / "ui" / "help-overlay.ui").read_text()))
        # These have several keys each, of which the window shows one.
        self.assertEqual(self.with_keys - listed, {"redo", "zoom-in", "zoom-out"})


class Opening(WindowTest):
    def test_the_shortcuts_window(self):
        app = self.start()
        app.key("ctrl+question")
        app.find("Move up without re-padding", within=app.focus(".*Shortcuts"))
        names = app.names()
        self.assertLess(names.index("Moving Instructions"), names.index("General"))

    def test_a_command_from_the_diagram_menu(self):
        app = self.start(self.write("sample.s", LOOP))
        app.click(app.line(8), button=3)
        app.row("Insert nop").queryAction().doAction(0)
        app.row("Line 8: nop.*")

    def test_the_smallest_window_makes_room_for_the_source(self):
        app = self.start(self.write("sample.s", LOOP), settings={"window-width": 1024, "window-height": 600})
        app.find("IPC without nops")
        self.assertIsNone(app.search("Source text"))
        app.key("F9")
        app.wait_for_source(LOOP)
        self.assertIsNone(app.search("IPC without nops"))
        self.assertEqual((app.cycles(), app.size()), (LOOP_CYCLES, (1024, 600)))

    def test_a_wide_window_shrinks_in_one_step(self):
        app = self.start(self.write("sample.s", LOOP))
        app.wait_until_placed("Source text", "text")
        app.resize(1024, 600)
        app.wait_until_gone("Source text")
        app.wait(lambda: app.size() == (1024, 600), "the size that was asked for")

    def test_the_source_stays_when_the_window_narrows_during_typing(self):
        app = self.start(self.write("sample.s", LOOP))
        app.wait_until_placed("Source text", "text")
        app.key("F6", "ctrl+End")
        app.type("#")
        app.wait_for_source(LOOP + "#")
        app.resize(1200, 700)
        app.wait_until_gone("IPC without nops")
        app.type("!")
        app.wait_for_source(LOOP + "#!")

    def test_a_file_with_no_diagram_keeps_its_source_in_a_narrow_window(self):
        app = self.start(self.write("bad.s", "frobnicate\n"), self.write("sample.s", LOOP))
        app.wait_until_placed("IPC without nops")
        app.resize(1200, 700)
        app.wait_until_gone("Source text")
        app.key("ctrl+Page_Up")
        app.wait_for_source("frobnicate\n")


if __name__ == "__main__":
    unittest.main()
