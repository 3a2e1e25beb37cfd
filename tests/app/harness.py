"""Drives the real window through AT-SPI, the pointer and the keyboard. Run it under session.py.

Nothing here sleeps for a fixed time: every step waits for the condition that it needs.
"""

import os
import pathlib
import re
import shutil
import subprocess
import tempfile
import time
import unittest
import warnings

import pyatspi
import tree
from gi.repository import GLib

ROOT = pathlib.Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "data" / "examples"
PROGRAM = os.environ.get("SPUVIS", str(ROOT / "build" / "src" / "spuvis"))
PATIENCE = int(os.environ.get("SPUVIS_PATIENCE", "120"))  # seconds; only a failure takes this long
POLL = 0.05
ISOLATES = dict.fromkeys(map(ord, "\u2066\u2067\u2068\u2069"))
SWITCH = 130  # ATSPI_ROLE_SWITCH
DIAGRAM = "Pipeline diagram"
CLOSED = (DIAGRAM, "GtkScrollbar", "AdwTabBar")  # too many children to read at every search

# pyatspi would give up on a busy app after less than a second, and then report it as gone.
pyatspi.setTimeout(PATIENCE * 1000, PATIENCE * 1000)


def xdotool(*arguments):
    command = ["xdotool", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, check=False).stdout


def plain(name):
    """Without the marks that keep code left to right. GTK 4.8 calls a button with a mnemonic "_Open Open"."""
    first, second = name[: len(name) // 2], name[len(name) // 2 + 1:]
    return (second if "_" in first and first.replace("_", "") == second else name).translate(ISOLATES)


def name_of(node):
    return plain(node.name)


def role_of(node):
    """To GTK 4.8 a switch is a check box. Later it has a role that older releases of AT-SPI cannot name."""
    return "check box" if int(node.getRole()) == SWITCH else node.getRoleName()


def text_of(node):
    """GTK 4.8's entries give nothing for an end of -1."""
    text = node.queryText()
    return text.getText(0, text.characterCount)


def walk(node):
    yield node
    if node.name not in CLOSED:
        for child in node:
            if child is not None:
                yield from walk(child)


def is_enabled(node):
    return node.getState().contains(pyatspi.STATE_SENSITIVE)


class App:
    """One run of the program. A name is a regular expression that must match a whole accessible name."""

    def __init__(self, home, files=(), settings=None, environment=None):
        self.home = pathlib.Path(home)
        if settings:
            self._write_settings(settings)
        self.log = self.home / "stderr.txt"
        variables = {
            **os.environ,
            "G_DEBUG": "fatal-warnings",
            "GSETTINGS_BACKEND": "keyfile",
            "HOME": str(home),
            **(environment or {}),
        }
        with self.log.open("w") as log:
            self.process = subprocess.Popen([PROGRAM, *map(str, files)], env=variables, cwd=home, stderr=log)
        self.root = None

    def _write_settings(self, settings):
        folder = self.home / ".config"
        (folder / "glib-2.0" / "settings").mkdir(parents=True, exist_ok=True)
        lines = [f"{key}={value}\n" for key, value in settings.items()]
        (folder / "glib-2.0" / "settings" / "keyfile").write_text("[org/spuvis/Spuvis]\n" + "".join(lines))

    def wait_until_shown(self):
        desktop = pyatspi.Registry.getDesktop(0)
        self.root = self.wait(
            lambda: next((app for app in desktop if app and app.get_process_id() == self.process.pid), None), "the app"
        )
        self.focus()

    def wait(self, condition, what):
        """Returns the first true result of condition()."""
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            try:
                result = condition()
                if result is not None and result is not False and result != "" and result != []:
                    return result
            except (GLib.Error, IndexError, LookupError):
                pass  # A widget went away while it was being read.
            if self.process.poll() is not None:
                raise AssertionError(f"exit {self.process.returncode} while waiting for {what}\n{self.log.read_text()}")
            time.sleep(POLL)
        raise AssertionError(f"gave up waiting for {what}; the window shows:\n{self.names()}")

    def names(self):
        return [plain(entry.name) for entry in tree.scan(self.root, CLOSED) if entry.name] if self.root else []

    def search(self, name, role=None, within=None, closed=CLOSED):
        """The widget as things stand, or None."""
        top = self.root if within is None else within
        for entry in tree.scan(top, closed):
            if re.fullmatch(name, plain(entry.name), re.DOTALL):
                node = tree.resolve(top, entry)
                if role in (None, role_of(node)):
                    return node
        return None

    def find(self, name, role=None, within=None):
        return self.wait(lambda: self.search(name, role, within), name)

    def wait_until_gone(self, name, role=None):
        self.wait(lambda: self.search(name, role) is None, f"{name} to go")

    def press(self, name, role="push button", within=None):
        """Activates a button, once it is enabled."""

        def enabled():
            node = self.search(name, role, within)
            return node if node is not None and is_enabled(node) else None

        self.wait(enabled, f"{name} to be enabled").queryAction().doAction(0)

    def menu_item(self, name, within=None):
        closed = CLOSED if within is None else ()
        item = self.wait(lambda: self.search(f"{name}|", "menu item", within, closed), name)
        if not item.name:
            raise unittest.SkipTest("this GTK gives the items of a menu no names")
        return item

    def choose(self, name, within=None):
        """Activates an item of the open menu."""
        item = self.menu_item(name, within)
        self.wait(lambda: is_enabled(item), f"{name} to be enabled")
        item.queryAction().doAction(0)

    def wait_until_placed(self, name, role=None):
        """Until then the widget may not be on the screen, and would miss keys."""
        node = self.find(name, role)
        self.wait(lambda: node.queryComponent().getExtents(pyatspi.WINDOW_COORDS).height > 0, f"{name} to show")

    def text(self, name):
        return text_of(self.find(name, "text"))

    def source(self):
        return self.text("Source text")

    def wait_for_source(self, text):
        self.wait(lambda: self.source() == text, f"the source to be:\n{text}")

    def cycles(self):
        """What the selection costs, from the diagram's title."""
        title = r".+ · ([\d.]+) cycles?( \(.*\))?"
        return float(self.wait(lambda: re.fullmatch(title, name_of(self.find(title, "label"))), "the title")[1])

    def wait_for_cycles(self, cycles):
        self.wait(lambda: self.cycles() == cycles, f"{cycles} cycles")

    def _window(self, title):
        def shown():
            for window in xdotool("search", "--onlyvisible", "--pid", self.process.pid).split():
                if re.fullmatch(title, xdotool("getwindowname", window).strip()):
                    return window
            return None

        return self.wait(shown, f"a window called {title}")

    def focus(self, title=None):
        """Gives the keyboard to the window of that title, or to the main one. There is no window manager to do it."""
        frame = self.wait(lambda: self._frame(title), f"a window called {title}")
        window = self._window(re.escape(frame.name))
        self.wait(lambda: xdotool("windowfocus", window, "getwindowfocus", "-f").strip() == window, "the focus")
        return frame

    def _frame(self, title):
        # Not by iterating over the root: GTK 4.8 fails an assertion when asked for a window that has just closed.
        for entry in tree.scan(self.root, depth=1)[1:]:
            if title is None or re.fullmatch(title, plain(entry.name)):
                return tree.resolve(self.root, entry)
        return None

    def _wait_until_closed(self, title):
        self.wait(lambda: self._frame(title) is None, f"{title} to close")

    def command(self, name):
        """Activates an action of the main window as its menu item would."""

        def activated():
            actions = self._frame(None).queryAction()
            names = [actions.getName(index) for index in range(actions.nActions)]
            return f"win.{name}" in names and actions.doAction(names.index(f"win.{name}"))

        self.wait(activated, f"the command {name}")

    def key(self, *keys):
        xdotool("key", *keys)

    def type(self, text):
        xdotool("type", "--", text.replace("\n", "\r"))

    def answer(self, title, button, text=None):
        """Answers a message dialog, and waits until it has closed."""
        dialog = self.focus(title)
        if text is not None:
            self.find(title, "text", dialog).queryEditableText().setTextContents(text)
        self.press(button, within=dialog)
        self._wait_until_closed(title)
        self.focus()

    def choose_file(self, title, path):
        """Enters a path in the file chooser of that title."""
        dialog = self.focus(title)

        def entry():
            fields = (node for node in walk(dialog) if node.getRoleName() == "text")
            field = next((node for node in fields if node.getState().contains(pyatspi.STATE_FOCUSED)), None)
            if field is None:
                self.key("slash")
            return field

        self.wait(entry, "the chooser's entry").queryEditableText().setTextContents(str(path))

        # The chooser ignores its button until it has looked at the folder.
        def accepted():
            if self._frame(title) is None:
                return True
            button = self.search("Save|Open", "push button", dialog)
            if button is not None and is_enabled(button):
                button.queryAction().doAction(0)
            return False

        self.wait(accepted, f"{title} to close")
        self.focus()

    def _geometry(self, frame):
        lines = xdotool("getwindowgeometry", "--shell", self._window(re.escape(frame.name))).split()
        values = dict(line.split("=") for line in lines)
        return tuple(int(values[key]) for key in ("X", "Y", "WIDTH", "HEIGHT"))

    def size(self):
        return self._geometry(self._frame(None))[2:]

    def resize(self, width, height):
        xdotool("windowsize", self._window(re.escape(self._frame(None).name)), width, height)

    def point(self, node, across=0.5, down=0.5):
        """The screen position of a spot in a widget, given as fractions of its size."""
        frame = node
        while frame.parent != self.root:
            frame = frame.parent
        x, y, width, height = self._geometry(frame)
        # Newer GTK counts the window's border as part of the frame.
        content = frame[0] if frame.childCount == 1 else frame
        outer, inner = (each.queryComponent().getExtents(pyatspi.WINDOW_COORDS) for each in (content, node))
        return (
            round(x + (width - outer.width) / 2 - outer.x + inner.x + inner.width * across),
            round(y + (height - outer.height) / 2 - outer.y + inner.y + inner.height * down),
        )

    def click(self, node, button=1, **spot):
        xdotool("mousemove", *self.point(node, **spot), "click", button)

    def rows(self):
        """The names of the instructions in view, such as "Line 12: ai $3,$3,16"."""
        return [plain(entry.name) for entry in tree.scan(self.find(DIAGRAM))[1:] if entry.name]

    def row(self, name):
        return self.wait(lambda: self.search(name, within=self.find(DIAGRAM), closed=()), name)

    def line(self, number):
        return self.row(rf"Line {number}: .*")

    def hold(self, node):
        xdotool("mousemove", *self.point(node, across=0.3), "mousedown", 1)

    def move_to(self, point):
        xdotool("mousemove", *point)

    def release(self):
        xdotool("mouseup", 1)

    def above(self, node):
        return self.point(node, across=0.3, down=0.1)

    def below(self, node):
        return self.point(node, across=0.3, down=0.9)

    def drag(self, node, point):
        self.hold(node)
        self.move_to(point)
        self.release()

    def screenshot(self, path):
        """Needs ImageMagick, which the tests do not."""
        crop = "{2}x{3}+{0}+{1}".format(*self._geometry(self._frame(None)))
        subprocess.run(["import", "-window", "root", "-crop", crop, "+repage", str(path)], check=True)

    def wait_for_exit(self):
        status = self.process.wait(PATIENCE)
        if status != 0:
            raise AssertionError(f"exit {status}\n{self.log.read_text()}")

    def kill(self):
        self.process.kill()
        self.process.wait()
        xdotool("mouseup", 1, "keyup", "shift")


class WindowTest(unittest.TestCase):
    """Each test has an empty home folder, and fails if the app dies, as it does of any GTK warning."""

    maxDiff = None

    def setUp(self):
        warnings.filterwarnings("ignore", category=DeprecationWarning, module="pyatspi")
        self.home = pathlib.Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.home)
        self.app = None

    def tearDown(self):
        if self.app and self.app.process.poll():
            self.fail(f"exit {self.app.process.returncode}\n{self.app.log.read_text()}")

    def write(self, name, content):
        path = self.home / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def copy_example(self, name):
        return self.write(pathlib.Path(name).name, (EXAMPLES / name).read_bytes())

    def start(self, *files, settings=None, environment=None):
        self.app = App(self.home, files, settings, environment)
        self.addCleanup(self.app.kill)
        self.app.wait_until_shown()
        return self.app
