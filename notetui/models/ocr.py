"""Recognising the words of a picture or of a PDF's page, with RapidOCR and the models that its package holds."""

import io
import warnings
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from notetui.errors import ModelError, how_to_add, reason

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_PIXELS = 80_000_000
MAX_PAGES = 100
"""Of a TIFF."""
_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF", "AVIF")
"""Pillow goes by the content, and would hand some others to another program."""
_SIDE = 2000
"""Pixels. RapidOCR shrinks what is longer."""
_OVERLAP = 80
_LEAST_SIDE = 12
_LEGIBLE, _SURE = 0.5, 0.9
"""The model's confidence in a line. The first is RapidOCR's own threshold."""


class Recogniser:
    def __init__(self, threads: int) -> None:
        try:
            import rapidocr

            # Unless it is given each file, it may download one.
            models = Path(rapidocr.__file__).with_name("models")
            files = {
                f"{part}.model_path": min(models.glob(f"*_{part.lower()}_*.onnx")) for part in ("Det", "Cls", "Rec")
            }
            self._engine: Any = rapidocr.RapidOCR(
                params={
                    **{name: str(file) for name, file in files.items()},
                    "Global.log_level": "critical",
                    "Det.limit_type": "max",  # or else it enlarges a narrow picture without bound
                    "EngineConfig.onnxruntime.intra_op_num_threads": threads,
                }
            )
            self._engine(_sample())  # it loads its models at first use, and a fault then would be laid to a picture
        except Exception as error:
            raise ModelError(f"OCR can't start ({reason(error)}). Install it again: {how_to_add('ocr')}") from error

    def words(self, data: bytes, page: int | None) -> str:
        """Of a picture, or of one page of a PDF. ValueError, with the reason, if it is damaged or past a limit."""
        lines: list[str] = []
        try:
            with warnings.catch_warnings(action="ignore"):
                for image in _frames(data) if page is None else [_drawn(data, page)]:
                    for strip in _strips(image):
                        lines += [line for line in self._lines(strip) if line not in lines[-3:]]
        except _PastLimit:
            raise
        except Exception as error:  # the decoders raise all sorts on bad bytes
            what = "the picture" if page is None else f"page {page}"
            raise ValueError(f"OCR can't read {what} ({reason(error).partition(' <')[0]})") from error
        return "\n".join(lines)

    def _lines(self, image: "Image") -> list[str]:
        """The model that turns lines upright also turns some that were, so it is asked only when they read badly."""
        found = self._engine(image, use_cls=False, text_score=0.0)
        if found.txts and sum(found.scores) < _SURE * len(found.scores):
            found = max(found, self._engine(image, use_cls=True), key=lambda each: sum(each.scores or ()))
        return [line for line, score in zip(found.txts or (), found.scores or (), strict=False) if score >= _LEGIBLE]


class _PastLimit(ValueError):
    pass


def _sample() -> "Image":
    from PIL import Image, ImageDraw

    image = Image.new("RGB", (160, 64), "white")
    ImageDraw.Draw(image).text((10, 15), "Sample", "black", font_size=28)
    return image


def _frames(data: bytes) -> Iterator["Image"]:
    """Upright. Those of an animation repeat each other, so only a TIFF gives more than its first."""
    from PIL import Image, ImageOps

    too_many = _PastLimit(f"larger than the limit of {MAX_PIXELS // 10**6} million pixels for a picture")
    try:
        image = Image.open(io.BytesIO(data), formats=_FORMATS)
    except Image.DecompressionBombError:
        raise too_many from None
    if (count := getattr(image, "n_frames", 1) if image.format == "TIFF" else 1) > MAX_PAGES:
        raise _PastLimit(f"longer than the limit of {MAX_PAGES} pages for a picture")
    for number in range(count):
        image.seek(number)
        if image.width * image.height > MAX_PIXELS:
            raise too_many
        image.draft("RGB", (_SIDE, _SIDE))
        upright = ImageOps.exif_transpose(image)
        if image.mode.startswith("I;16"):  # `convert` would make white of all but the darkest 256 shades
            upright = upright.convert("I").point(lambda shade: shade / 256)
        yield upright.convert("RGBA" if image.has_transparency_data else "RGB")


def _drawn(data: bytes, number: int) -> "Image":
    import pypdfium2

    with closing(pypdfium2.PdfDocument(data)) as document:
        page = document[number - 1]
        width, height = page.get_size()
        # One that is taller than a sheet of paper is drawn as wide as one, and cut into strips.
        scale = min(_SIDE / max(width, min(height, 1.5 * width)), (MAX_PIXELS / width / height) ** 0.5)
        image: Image = page.render(scale=scale).to_pil().convert("RGB")
        return image


def _strips(image: "Image") -> Iterator["Image"]:
    """A screenshot of a whole web page would be shrunk past reading, so it is cut across."""
    width, height = image.size
    tall = height if height <= max(_SIDE, 2.5 * width) else max(_SIDE, width)
    for top in range(0, max(height - _OVERLAP, 1), max(tall - _OVERLAP, 1)):
        strip = image.crop((0, top, width, min(top + tall, height)))
        strip.thumbnail((_SIDE, _SIDE))
        if min(strip.size) >= _LEAST_SIDE:
            yield strip
