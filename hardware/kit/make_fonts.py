"""Cut the panel's three fonts from X11's public-domain "fixed" fonts (Debian's xfonts-base)."""

import gzip
import io
import unicodedata
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

SOURCE = Path("/usr/share/fonts/X11/misc")
TARGET = Path(__file__).parents[2] / "host/stonebag/panel/fonts"
FONTS = {"5x8": (5, 8), "6x10": (6, 10), "9x15B": (9, 15)}
LATIN_GREEK_CYRILLIC = [*range(0x20, 0x7F), *range(0xA1, 0x180), *range(0x386, 0x3CF), *range(0x401, 0x460)]
PUNCTUATION = "·–—‘’“”…−"
REDRAWN = {("5x8", "%"): bytes.fromhex("00c0d02040b03000")}  # the original is hard to read
ABSENT = "\U0010fffd"


def draw(font: ImageFont.FreeTypeFont, character: str, size: tuple[int, int]) -> bytes:
    cell = Image.new("1", size)
    ImageDraw.Draw(cell).text((0, 0), character, fill=1, font=font)
    return cell.tobytes()


def main() -> None:
    characters = sorted({*map(chr, LATIN_GREEK_CYRILLIC), *PUNCTUATION})
    for name, size in FONTS.items():
        source = io.BytesIO(gzip.decompress((SOURCE / f"{name}.pcf.gz").read_bytes()))
        font = ImageFont.truetype(source, size[1], layout_engine=ImageFont.Layout.BASIC)
        lines = [f"# X11 fixed {name}, public domain. Made by hardware/kit/make_fonts.py."]
        for character in characters:
            glyph = REDRAWN.get((name, character)) or draw(font, character, size)
            is_drawn = any(glyph) and glyph != draw(font, ABSENT, size)
            if character == " " or (is_drawn and unicodedata.category(character)[0] != "C"):
                lines.append(f"{ord(character):04x}:{glyph.hex()}")
        (TARGET / f"{size[0]}x{size[1]}.hex").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
