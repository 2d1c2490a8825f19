"""MP4 and GIF. Frames stream through one at a time, so a long video takes no more memory than a short one."""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.container import OutputContainer
from av.filter import Graph
from av.filter.context import FilterContext
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter
from av.video.stream import VideoStream
from msgspec.structs import replace
from pygame import Surface, surfarray

from agents.support.errors import InputError
from game.files.demos.reader import Demo
from game.play.demos.playback import Still
from game.ui.panels.captions import Captions
from game.ui.picture import Painter

MP4_RATE, GIF_RATE = 30, 25  # frames a second
_LONGEST_CLIP, _HELD = 12.0, 2.5  # seconds
_PALETTE_SAMPLES = 12
_BT709 = 1  # FFmpeg's number for its matrix, primaries and transfer curve alike


@dataclass(frozen=True)
class Film:
    demo: Demo
    size: tuple[int, int]
    start: float
    end: float
    overlays: tuple[str, ...] | None = None
    theme: str = "dark"
    captions: Captions | None = None  # they make it a clip: the boards alone, hurried, and held at the end

    @property
    def speed(self) -> float:
        return max((self.end - self.start) / _LONGEST_CLIP, 1.0) if self.captions else 1.0

    @property
    def seconds(self) -> float:
        return (self.end - self.start) / self.speed + (_HELD if self.captions else 0.0)

    def count(self, rate: int) -> int:
        """Enough frames that the last shows the very end."""
        return math.ceil(self.seconds * rate) + 1

    def pictures(self, rate: float, count: int) -> Iterator[Surface]:
        painter = Painter(self.size, self.theme)
        still: Still | None = None
        for number in range(count):
            seconds = min(self.start + number / rate * self.speed, self.end)
            if still is None or seconds >= still.until:
                still = self.demo.at(seconds)
            shown = still.snapshot
            overlays = shown.overlays if self.overlays is None else self.overlays
            shown = replace(shown, overlays=overlays, pace=shown.pace / self.speed)
            if self.captions:
                yield painter.clip(shown, self.captions, number / rate, self.speed, seconds >= self.end)
            else:
                yield painter.screen(shown, seconds)


def write_video(film: Film, path: Path, report: Callable[[float], object]) -> None:
    gif = path.suffix.lower() == ".gif"
    rate = GIF_RATE if gif else MP4_RATE
    count = film.count(rate)
    # Given an open file, FFmpeg cannot take the file's name for an address.
    try:
        with path.open("wb") as file, av.open(file, "w", format="gif" if gif else "mp4") as container:
            frames = _frames(film.pictures(rate, count), rate)
            stream, encodable = (_gif if gif else _mp4)(container, film, frames)
            stream.codec_context.width, stream.codec_context.height = film.size
            for number, frame in enumerate(encodable):
                report(number / count)
                container.mux(stream.encode(frame))
            container.mux(stream.encode(None))
    except av.FFmpegError as error:
        raise InputError(f"cannot be written: {error.strerror}") from None


def _frames(pictures: Iterable[Surface], rate: int) -> Iterator[av.VideoFrame]:
    for number, picture in enumerate(pictures):
        frame = av.VideoFrame(*picture.size, "bgr0")
        rows = np.frombuffer(frame.planes[0], np.uint32).reshape(picture.height, -1)  # type: ignore[call-overload]
        rows[:, : picture.width] = surfarray.pixels2d(picture).T  # rows may be padded
        frame.pts, frame.time_base = number, Fraction(1, rate)
        yield frame


Encoding = tuple[VideoStream, Iterator[av.VideoFrame]]


def _mp4(container: OutputContainer, film: Film, frames: Iterator[av.VideoFrame]) -> Encoding:
    stream = container.add_stream("libx264", MP4_RATE, {"preset": "superfast", "crf": "21"})
    assert isinstance(stream, VideoStream)
    codec, converter = stream.codec_context, VideoReformatter()
    codec.pix_fmt, codec.color_range = "yuv420p", ColorRange.MPEG
    codec.colorspace = codec.color_primaries = codec.color_trc = _BT709
    return stream, (
        converter.reformat(
            frame, format="yuv420p", dst_colorspace=Colorspace.ITU709, dst_color_range=ColorRange.MPEG
        )
        for frame in frames
    )


def _gif(container: OutputContainer, film: Film, frames: Iterator[av.VideoFrame]) -> Encoding:
    stream = container.add_stream("gif", GIF_RATE)
    assert isinstance(stream, VideoStream)
    stream.codec_context.pix_fmt = "pal8"
    return stream, _in_palette(frames, _palette(film), film.size)


def _palette(film: Film) -> av.VideoFrame:
    """From a few frames. Choosing it from all of them would hold all of them in memory."""
    graph, rate = Graph(), (_PALETTE_SAMPLES - 1) / max(film.seconds, 1e-3)
    graph.link_nodes(_source(graph, film.size, "bgr0"), graph.add("palettegen"), graph.add("buffersink"))
    graph.configure()
    for frame in _frames(film.pictures(rate, _PALETTE_SAMPLES), GIF_RATE):
        graph.vpush(frame)
    graph.vpush(None)
    return graph.vpull()


def _in_palette(
    frames: Iterator[av.VideoFrame], palette: av.VideoFrame, size: tuple[int, int]
) -> Iterator[av.VideoFrame]:
    graph = Graph()
    pictures, colours = _source(graph, size, "bgr0"), _source(graph, (palette.width, palette.height), "bgra")
    use, sink = graph.add("paletteuse", "dither=none:diff_mode=rectangle"), graph.add("buffersink")
    pictures.link_to(use, 0, 0)
    colours.link_to(use, 0, 1)
    use.link_to(sink)
    graph.configure()
    palette.pts, palette.time_base = 0, Fraction(1, GIF_RATE)
    colours.push(palette)
    end: Any = None  # PyAV 15's types leave out that this ends a stream
    colours.push(end)
    for frame in chain(frames, [end]):
        pictures.push(frame)
        with suppress(av.BlockingIOError, av.EOFError):
            while True:
                yield graph.vpull()


def _source(graph: Graph, size: tuple[int, int], pixels: str) -> FilterContext:
    return graph.add(
        "buffer",
        video_size=f"{size[0]}x{size[1]}",
        pix_fmt=pixels,
        time_base=f"1/{GIF_RATE}",
        pixel_aspect="1/1",
    )
