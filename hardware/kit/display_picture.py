"""Draw the manual's sheet of displays from the reference pictures that the panel's tests hold."""

from pathlib import Path

from PIL import Image

KIT = Path(__file__).parent
REFERENCES = KIT.parents[1] / "tests/host/panel/pictures"
MOMENTS = ("called", "success", "triumph", "failure", "unconfirmed", "hurt")

if __name__ == "__main__":
    sheet = Image.new("L", (3 * 138, 2 * 74), 255)
    for place, name in enumerate(MOMENTS):
        left, top = place % 3 * 138, place // 3 * 74
        sheet.paste(0, (left + 2, top + 2, left + 136, top + 72))
        sheet.paste(Image.open(REFERENCES / f"{name}.png"), (left + 5, top + 5))
    sheet.resize((2 * sheet.width, 2 * sheet.height), Image.Resampling.NEAREST).save(
        KIT / "pictures/display.png"
    )
