"""The manual's links and its chart, which go stale when a page is edited."""

import re
import subprocess
import sys
import unittest

from support import SOURCE

PAGES = [*SOURCE.glob("*.md"), *SOURCE.glob("docs/*.md")]


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


class Docs(unittest.TestCase):
    def test_every_link_leads_to_a_file_and_its_heading(self):
        links = [(page, *link) for page in PAGES
                 for link in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page))]
        self.assertGreater(len(links), 100)
        for page, path, anchor in links:
            with self.subTest(page=page.name, link=f"{path}#{anchor}"):
                target = page.parent / path if path else page
                self.assertTrue(target.exists())
                if anchor:
                    self.assertIn(anchor, anchors(target))

    def test_the_chart_shows_the_published_figures(self):
        drawn = subprocess.check_output([sys.executable, SOURCE / "scripts" / "draw-speed.py"])
        self.assertEqual(drawn, (SOURCE / "docs" / "speed.svg").read_bytes(),
                         "run scripts/draw-speed.py > docs/speed.svg")
