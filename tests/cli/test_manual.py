"""The manual page and the shells' completions, as groff, bash and zsh take them."""

import os
import re
import select
import subprocess

from support import ProgramTest

# Completes a line in an interactive zsh, and prints each word that the completion offers.
ZSH_SETUP = r"""
fpath=($PWD $fpath); autoload -U compinit; compinit -u -D; unsetopt auto_list
compadd() {
  local -a offers
  (( ${@[(I)-[OAD]]} )) || builtin compadd -O offers "$@"
  (( $#offers )) && print -l -- '' "offer:"$^offers
  builtin compadd "$@"
}
finish() { print "fini""shed"; BUFFER=exit; zle accept-line }; zle -N finish; bindkey '^F' finish
"""


class Manual(ProgramTest):
    def commands(self):
        """Each command's long options, from its help. Parboil's call starts with an option."""
        names = re.findall(r"\n  ([a-z]+)  +[A-Z]", self.cutcp("--help").stdout)
        self.assertIn("points", names)
        return {name: set(re.findall(r"\n +(?:-\w, )?(--[a-z-]+)",
                                     self.cutcp(name, "--help").stdout))
                for name in [*names, "-q"]}

    def test_the_page_has_every_commands_options(self):
        done = self.execute(["groff", "-man", "-Tutf8", "-ww", "-P-cbou", "-rLL=200n"],
                            stdin=self.cutcp("--manual").stdout)
        self.assertEqual(done.stderr, "")
        parts = re.split(r"\n(?=\S)", done.stdout.replace("\u2212", "-"))
        sections = {part.split("\n")[0]: part for part in parts}
        for name, options in self.commands().items():
            section = sections["Parboil's call" if name == "-q" else f"cutcp {name}"]
            self.assertEqual(set(re.findall(r"\n +(?:-\w, )?(--[a-z-]+)", section)), options)
        self.assertIn("Å", sections["cutcp map"])

    def test_the_page_leaves_no_quote_for_groff_to_curl(self):
        page = self.cutcp("--manual").stdout
        self.assertIn(r"device\(aqs", page)
        self.assertIn(r"\(gacutcp tune\(ga", page)
        self.assertNotRegex(page, "['`^~]")

    def bash_offers(self, *words):
        script = self.cutcp("--completions", "bash").stdout
        script += 'COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _cutcp; echo "${COMPREPLY[@]}"'
        return set(self.execute(["bash", "-c", script, "bash", "cutcp", *words]).stdout.split())

    def zsh_offers(self, *words):
        self.write("_cutcp", self.cutcp("--completions", "zsh").stdout)
        self.write(".zshrc", ZSH_SETUP)
        leader, terminal = os.openpty()
        self.addCleanup(os.close, leader)
        self.addCleanup(os.close, terminal)
        env = {**self.environment, "ZDOTDIR": str(self.folder), "TERM": "vt100"}
        with subprocess.Popen(["zsh", "-d", "-i"], stdin=terminal, stdout=terminal, stderr=terminal,
                              cwd=self.folder, env=env, start_new_session=True) as shell:
            os.write(leader, f"cutcp {' '.join(words)}\t\x06\n".encode())
            shown = b""
            while b"finished" not in shown and select.select([leader], [], [], 60)[0]:
                shown += os.read(leader, 1 << 16)
            shell.kill()
        return set(re.findall(r"offer:(\S+)", shown.decode()))

    def test_both_shells_offer_every_command_and_its_options(self):
        commands = self.commands()
        for offers in [self.bash_offers, self.zsh_offers]:
            self.assertLessEqual(commands.keys() - {"-q"}, offers(""))
            self.assertEqual(offers("be"), {"bench"})
            self.assertEqual(offers("bench", "--sus"), {"--sustain"})
            self.assertEqual(offers("bench", "--repeats", ""), set())
            for name, options in commands.items():
                self.assertEqual(offers(name, "--"), options, (offers.__name__, name))

    def test_zsh_offers_files_where_one_is_wanted(self):
        self.write("mine.json", "")
        for words in [["compare", "mi"], ["bench", "--json", "mi"], ["-i", "mi"]]:
            self.assertEqual(self.zsh_offers(*words), {"mine.json"})

    def test_other_shells_are_refused(self):
        self.refuses("bash or zsh", "--completions", "fish")
