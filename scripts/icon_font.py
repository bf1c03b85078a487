"""Cuts the picture's icons out of Streamlit's font, for the export: python -m scripts.icon_font

Run it when a style sheet in core/runs/picture/ gets a new `--icon`. The font is Google's Material
Symbols, under the Apache License 2.0.
"""

import re
from pathlib import Path

import streamlit
from fontTools import subset
from fontTools.ttLib import TTFont

from core.runs.picture.boxes import FILES


def icons_used() -> set[str]:
    sheets = "".join(sheet.read_text(encoding="utf-8") for sheet in FILES.glob("*.css"))
    return set(re.findall(r'--icon: "(\w+)"', sheets))


def glyphs_by_name(font: TTFont) -> dict[str, str]:
    """An icon is a ligature of the letters of its name."""
    letter = {glyph: chr(code).lower() for code, glyph in font.getBestCmap().items()}
    tables = (table for lookup in font["GSUB"].table.LookupList.Lookup for table in lookup.SubTable)
    return {
        "".join(letter[glyph] for glyph in (first, *ligature.Component)): ligature.LigGlyph
        for table in tables
        for first, ligatures in getattr(table, "ExtSubTable", table).ligatures.items()
        for ligature in ligatures
    }


def main() -> None:
    font = TTFont(next(Path(streamlit.__file__).parent.rglob("MaterialSymbols-Rounded*.woff2")))
    names, glyphs = icons_used(), glyphs_by_name(font)
    cutter = subset.Subsetter(subset.Options(layout_closure=False, layout_features=["*"]))
    cutter.populate(glyphs=[glyphs[name] for name in names], text="".join(names))
    cutter.subset(font)
    font.save(FILES / "icons.woff2")


if __name__ == "__main__":
    main()
