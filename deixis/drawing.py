"""Drawing labelled boxes on a photo."""

from collections.abc import Sequence

from PIL import Image, ImageDraw, ImageFont

from deixis.boxes import scaled

COLOURS = ("#d7263d", "#1b6ef3", "#128a45", "#b45f06", "#8e44ad", "#00838f", "#c2185b", "#5d4037")


def draw_boxes(
    photo: Image.Image,
    boxes: Sequence[tuple[Sequence[float], str]],
    frame: Sequence[float] | None = None,
    caption: str = "",
) -> Image.Image:
    """A copy with each box and its words in one colour, the first box on top, and a caption below.

    `frame` is the width and height in which the boxes are given, if not the photo's own.
    """
    width, height = frame or photo.size
    size = max(12, max(photo.size) // 40)
    font = ImageFont.load_default(size)
    lines = _wrapped(caption, font, photo.width - size)
    margin = round(1.3 * size * len(lines)) + size if lines else 0
    picture = Image.new("RGB", (photo.width, photo.height + margin), "white")
    picture.paste(photo)
    pen = ImageDraw.Draw(picture)
    placed = [scaled(box, photo.width / width, photo.height / height) for box, _ in boxes]
    for index, box in reversed(list(enumerate(placed))):
        colour, words = COLOURS[index % len(COLOURS)], " ".join(boxes[index][1].split())
        pen.rectangle(box, outline=colour, width=max(2, size // 6))
        length = font.getlength(words) + size / 2
        x = max(0, min(box[0], photo.width - length))
        y = max(0, box[1] - 1.3 * size) + 1.3 * size * placed[:index].count(box)
        pen.rectangle((x, y, x + length, y + 1.3 * size), fill=colour)
        pen.text((x + size / 4, y), words, "white", font)
    pen.text((size / 2, photo.height + size / 3), "\n".join(lines), "black", font)
    return picture


def _wrapped(
    text: str, font: ImageFont.FreeTypeFont | ImageFont.ImageFont, width: int
) -> list[str]:
    lines: list[str] = []
    for word in text.split():
        if lines and font.getlength(f"{lines[-1]} {word}") <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines
