import re

from core.base.paths import ROOT
from core.course.curriculum import lessons


def test_the_manual_lists_the_curriculum():
    manual = (ROOT / "docs" / "lessons.md").read_text("utf-8")
    route, deeper = manual.split("## Go deeper")
    for part, on_route in ((route, True), (deeper, False)):
        rows = re.findall(r"^\| `/([\w-]*)` \|.*\|(.*)\|$", part, re.MULTILINE)
        assert [(url, screens.split()) for url, screens in rows] == [
            (row.url, [f"`{screen}`" for screen in row.screens])
            for row in lessons().values()
            if (row.section == "route") == on_route
        ]


def test_every_page_has_its_row():
    assert {path.stem for path in (ROOT / "pages").glob("*.py")} == set(lessons())
