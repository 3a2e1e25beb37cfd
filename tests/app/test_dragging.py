"""The main job: dragging instructions with the real pointer."""

import unittest

from harness import WindowTest


class Dragging(WindowTest):
    def test_an_example_opens_from_the_first_screen(self):
        app = self.start()
        app.click(app.find("Drag Me", "label"))
        app.find(r"Loop \S+ · \d+ cycles")


if __name__ == "__main__":
    unittest.main()
