"""Runs a command on a display and a session bus of its own: session.py COMMAND..."""

import os
import subprocess
import sys
import tempfile

SCREEN = "2400x1400x24"


def environment(home, display):
    kept = ("PATH", "SPUVIS", "SPU_CC", "ASAN_", "LSAN_", "UBSAN_")
    return {
        # GTK's file chooser and About window leak, and most tests end by killing the app.
        "ASAN_OPTIONS": "detect_leaks=0",
        **{name: value for name, value in os.environ.items() if name.startswith(kept)},
        "ADW_DISABLE_PORTAL": "1",
        "DISPLAY": display,
        "GDK_BACKEND": "x11",
        "GDK_DEBUG": "gl-disable",
        "GDK_DISABLE": "gl,vulkan",  # what newer releases call it
        "GIO_USE_VFS": "local",
        "GSETTINGS_BACKEND": "memory",
        "GSK_RENDERER": "cairo",
        "G_SLICE": "always-malloc",
        "HOME": home,
        "LANG": "C.UTF-8",
        "PYTHONDONTWRITEBYTECODE": "1",
        "SPUVIS_CACHE": os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"),
        "XDG_DATA_DIRS": os.environ.get("SPUVIS_DATA_DIRS", "/usr/local/share:/usr/share"),
        "XDG_RUNTIME_DIR": home,
    }


def main():
    reader, writer = os.pipe()
    command = ["Xvfb", "-displayfd", str(writer), "-screen", "0", SCREEN, "-noreset", "-nolisten", "tcp"]
    with subprocess.Popen(command, pass_fds=[writer], stderr=subprocess.DEVNULL) as server:
        try:
            os.close(writer)
            with os.fdopen(reader) as ready:
                number = ready.readline().strip()
            if not number:
                sys.exit("Xvfb did not start")
            with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
                return subprocess.call(["dbus-run-session", "--", *sys.argv[1:]], env=environment(home, ":" + number))
        finally:
            server.terminate()


if __name__ == "__main__":
    sys.exit(main())
