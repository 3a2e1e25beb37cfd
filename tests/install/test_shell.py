"""The manual page and the completion agree with what spuvis-cli says of itself."""

import re
import subprocess
import sys
import unittest
from pathlib import Path

CLI, MANUAL, COMPLETION = (str(Path(argument).resolve()) for argument in sys.argv[1:4])


def output(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True, env={"PATH": "/usr/bin:/bin"}).stdout


def commands():
    return re.findall(r"^  ([a-z]+)  ", output(CLI, "--help"), re.M)


def options(command):
    return set(re.findall(r"^  (?:-., )?(--[a-z0-9-]+)", output(CLI, command, "--help"), re.M))


def complete(*words):
    script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _spuvis_cli; echo "${COMPREPLY[@]}"'
    return output("bash", "-c", script, COMPLETION, CLI, *words).split()


class Manual(unittest.TestCase):
    def test_names_every_command_and_option_and_no_other(self):
        text = Path(MANUAL).read_text().replace("\\-", "-")
        self.assertEqual(re.findall(r"^\.SS (\w+)", text, re.M), commands())
        self.assertEqual(set(re.findall(r"--[a-z0-9-]+", text)), {"--version"}.union(*map(options, commands())))


class Completion(unittest.TestCase):
    def test_commands(self):
        self.assertEqual(complete("an"), ["analyze"])

    def test_options(self):
        self.assertEqual(complete("move", "a.s", "--k"), ["--keep-pairs"])
        self.assertEqual(set(complete("run", "-")), options("run"))

    def test_values(self):
        self.assertEqual(complete("analyze", "--cpu", ""), ["cell", "edp"])
        self.assertEqual(complete("analyze", "--cpu", "="), ["cell", "edp"])
        self.assertEqual(complete("disasm", "--format", "=", "h"), ["hex"])

    def test_files_are_left_to_the_shell(self):
        self.assertEqual(complete("analyze", "ker"), [])
        self.assertEqual(complete("analyze", "--output", ""), [])


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
