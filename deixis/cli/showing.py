"""An answer as text, or drawn on its photo."""

from collections.abc import Sequence
from pathlib import Path

from deixis.errors import InputError
from deixis.files import atomic
from deixis.photo.answers import Description, Location, Reference

Answer = Location | Reference | Description


def as_text(answer: Answer, many: bool) -> str:
    def box(corners: Sequence[float]) -> str:
        return ",".join(str(round(value)) for value in corners)

    if isinstance(answer, Reference):
        lines = [answer.expression + ("" if answer.verified else " (does not locate back)")]
    elif isinstance(answer, Location):
        doubt = "" if answer.found else "Nothing fits. The best guess: "
        lines = [f"{doubt}{box(answer.box)}  {answer.label}  {answer.score:.2f}"]
        lines += [f"  {mention.phrase}: {box(mention.box)}" for mention in answer.mentions]
    else:
        lines = [
            f"{answer.image}: {answer.caption}" if many else answer.caption,
            f"  scene: {answer.scene}",
        ]
        lines += [
            f"  {', '.join([one.label, *one.attributes])}: {box(one.box)}" for one in answer.objects
        ]
    return "\n".join("".join(c if c.isprintable() else "?" for c in line) for line in lines)


def draw_answer(answer: Answer, photo: Path, path: Path) -> None:
    from PIL import Image

    from deixis.drawing import draw_boxes
    from deixis.vision.photos import open_photo

    if path.exists() and path.samefile(photo):
        raise InputError(f"--draw would overwrite the photo {photo}.")
    if path.suffix.lower() not in (".png", ".jpg", ".jpeg", ".webp"):
        raise InputError(f"--draw writes .png, .jpg or .webp files, not {path}.")
    caption = ""
    if isinstance(answer, Reference):
        boxes = [(answer.box, answer.expression)]
    else:
        boxes = [(mention.box, mention.phrase) for mention in answer.mentions]
        if isinstance(answer, Description):
            caption = answer.caption
        elif not answer.found:
            caption = "Nothing fits: this is a guess."
    with atomic(path) as scratch:
        picture = draw_boxes(open_photo(photo), boxes, caption=caption)
        picture.save(scratch, Image.registered_extensions()[path.suffix.lower()])
