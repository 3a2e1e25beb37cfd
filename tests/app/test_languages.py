"""The window in Japanese and Persian."""

import gettext
import pathlib
import unittest

import samples
from harness import PROGRAM, WindowTest

CATALOGUES = pathlib.Path(PROGRAM).parents[1] / "po"


class Languages(WindowTest):
    def sides(self, language):
        """Whether the window, and whether the diagram, run left to right."""
        translate = gettext.translation("spuvis", CATALOGUES, [language]).gettext
        app = self.start(self.write("add.s", samples.LOOP), environment={"LANGUAGE": language})

        def across(name):
            app.wait_until_placed(name)
            return app.point(app.find(name))[0]

        even, odd = across(r".*: a \$8,.*"), across(r".*: lqd \$7,.*")
        return across(translate("Straight")) < across(translate("Steady")), even < odd

    def test_japanese_runs_left_to_right(self):
        self.assertEqual(self.sides("ja"), (True, True))

    def test_persian_mirrors_the_window_but_not_the_diagram(self):
        self.assertEqual(self.sides("fa"), (False, True))


if __name__ == "__main__":
    unittest.main()
