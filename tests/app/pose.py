"""Takes the README's picture, in the middle of a drag: pose.py FILE. build-aux/make-pictures runs it."""

import pathlib
import sys
import tempfile
import time

from harness import App

SETTLING = 2  # seconds; nothing tells when a frame has been painted


def main():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        app = App(home)
        try:
            app.wait_until_shown()
            app.click(app.find("Drag Me", "label"))
            place = app.below(app.row(r"Line \d+: lqd \$px2,.*"))
            app.hold(app.row(r"Line \d+: lqd \$px3,.*"))
            app.move_to(place)
            app.find(r"Saves \d+ cycles?\..*")
            time.sleep(SETTLING)
            app.screenshot(pathlib.Path(sys.argv[1]).resolve())
        finally:
            app.kill()


if __name__ == "__main__":
    main()
