"""Every command can be found, and every menu and help window opens."""

import re
import subprocess
import unittest

import pyatspi
from gi.repository import Gio
from harness import PROGRAM, WindowTest, xdotool
from samples import LOOP, LOOP_CYCLES


def gresource(*arguments):
    return subprocess.run(["gresource", *arguments], capture_output=True, text=True, check=True).stdout


def commands_of(app):
    """Every action that the running window exports on the session bus, enabled or not."""
    bus = Gio.bus_get_sync(Gio.BusType.SESSION)
    window = "org.spuvis.Spuvis", "/org/spuvis/Spuvis/window/1"
    return set(app.wait(lambda: bus.call_sync(*window, "org.gtk.Actions", "List", None, None, 0, -1)[0], "its actions"))


class Listing(WindowTest):
    def test_what_menus_and_buttons_name_exists(self):
        built_in = [name for name in gresource("list", PROGRAM).split() if name.endswith(".ui")]
        layouts = "".join(gresource("extract", PROGRAM, name) for name in built_in)
        named = set(re.findall(r'[">]win\.([\w-]+)[:"<]', layouts))
        self.assertIn("save", named)
        self.assertEqual(named - commands_of(self.start()), set())


class Opening(WindowTest):
    def test_the_shortcuts_window(self):
        app = self.start()
        app.key("ctrl+question")
        app.find("Move up without re-padding", within=app.focus(".*Shortcuts"))
        heads_of_groups = [name for name in app.names() if name in ("Move up", "Pick an instruction", "Next tab")]
        self.assertEqual(heads_of_groups[:2], ["Move up", "Pick an instruction"])

    def test_a_command_from_the_diagram_menu(self):
        app = self.start(self.write("sample.s", LOOP))
        app.click(app.line(8), button=3)
        app.choose("Insert nop", within=app.find("Pipeline diagram"))
        app.row("Line 8: nop.*")

    def test_the_smallest_window_makes_room_for_the_source(self):
        app = self.start(self.write("sample.s", LOOP), settings={"window-width": 1024, "window-height": 600})
        app.find("Whole File")
        self.assertIsNone(app.search("Source text"))
        app.key("F9")
        app.wait_for_source(LOOP)
        self.assertIsNone(app.search("Whole File"))
        self.assertEqual((app.cycles(), app.size()), (LOOP_CYCLES, (1024, 600)))

    def test_a_file_with_errors_has_room_to_say_so(self):
        app = self.start(self.write("bad.s", "frobnicate\n"))
        app.wait_until_placed("Source text", "text")
        source, heading = app.find("Source text", "text"), app.find("The Source Has Errors", "label")
        app.wait(lambda: app.point(heading, across=1)[0] < app.point(source, across=0)[0], "the heading to be whole")

    def test_the_wheel_scrolls_after_the_keys_have(self):
        app = self.start(self.copy_example("5-packed.s"))
        app.click(app.line(52))
        for key in ("End", "Home"):
            before = app.rows()
            app.key(key)
            app.wait(lambda: len(set(app.rows()) - set(before)) > 2, f"{key} to scroll")
        before = app.rows()
        xdotool("click", "--repeat", 4, 5)
        app.wait(lambda: app.rows() != before, "the wheel to scroll")

    def test_shift_tab_leaves_the_diagram(self):
        app = self.start(self.write("sample.s", LOOP))
        app.click(app.line(8))
        app.find(r"Line 8, at .*")
        row = app.line(8)
        app.wait(lambda: row.getState().contains(pyatspi.STATE_FOCUSED), "the focus")
        app.key("shift+Tab")
        app.wait(lambda: not row.getState().contains(pyatspi.STATE_FOCUSED), "the focus to leave")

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
        app.wait_until_gone("Whole File")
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
