"""A user at the UI: presses keys, and reads only what is on the screen."""

import asyncio
import difflib
import os
import re
import time
from itertools import pairwise
from pathlib import Path

from rich.cells import cell_len
from textual import events

SNAPSHOTS = Path(__file__).with_name("snapshots")
# Only a failing test waits this long.
PATIENCE = 120


class User:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    def hurry(self, *keys, typing=""):
        """Types, then presses the keys, all in one burst, and waits for nothing."""
        for key in (*typing, *keys):
            character = " " if key == "space" else key if len(key) == 1 else None
            self.app.post_message(events.Key("space" if key == " " else key, character))

    def press_much_later(self, key):
        event = events.Key(key, None)
        event.time += 10 * PATIENCE
        self.app.post_message(event)

    async def settle(self):
        await asyncio.wait_for(self.app.settled(), PATIENCE)
        await self.pilot.pause(0)

    async def press(self, *keys):
        self.hurry(*keys)
        await self.settle()

    async def type(self, text, *keys):
        self.hurry(*keys, typing=text)
        await self.settle()

    async def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, self.screen
            await asyncio.sleep(0.01)

    async def sees(self, text):
        await self.until(lambda: text in self.screen)

    async def click(self, text, *, times=1, line=0):
        await self.pilot.click(offset=self.place_of(text, line), times=times)
        await self.settle()

    async def wheel(self, text, *, down):
        x, y = self.place_of(text)
        scroll = events.MouseScrollDown if down else events.MouseScrollUp
        self.app.post_message(scroll(None, x, y, 0, 0, 0, False, False, False))
        await self.pilot.pause()
        await self.settle()

    async def resize(self, width, height):
        await self.pilot.resize_terminal(width, height)
        await self.until(lambda: self.app.screen.size == (width, height))
        await self.settle()

    @property
    def lines(self):
        return [strip.text.rstrip() for strip in self.app.screen._compositor.render_strips()]

    @property
    def screen(self):
        return "\n".join(self.lines)

    @property
    def notice(self):
        """The line above the panes."""
        return next(above for above, line in pairwise(self.lines) if line.startswith("─"))

    @property
    def preview_top(self):
        """The line of the preview's heading, where that is below the panes."""
        return max(y for y, line in enumerate(self.lines) if line.startswith("─ "))

    @property
    def preview(self):
        return self.lines[self.preview_top + 1 : -1]

    @property
    def selected(self):
        """The selected row, from its rank on."""
        return re.search(r"▌ *([^│\n]*)", self.screen)[1]

    def pane(self, index):
        """From its heading to its foot."""
        lines = self.lines
        top, foot = (next(y for y, line in enumerate(lines) if edge in line) for edge in "┬┴")
        return "\n".join(re.split("[┬│┴┤]", line)[index] for line in lines[top : foot + 1])

    def ranks(self, index):
        return [int(rank) for rank in re.findall(r"^[ ▌▸] *(\d+) ", self.pane(index), re.MULTILINE)]

    def place_of(self, text, line=0):
        """Its first place from that line on."""
        found = [
            (cell_len(each.partition(text)[0]), y) for y, each in enumerate(self.lines) if text in each and y >= line
        ]
        assert found, f"{text!r} is not in\n{self.screen}"
        return found[0]

    def style_of(self, text, line=0):
        return self.app.screen.get_style_at(*self.place_of(text, line))

    def matches_snapshot(self, name, *, hiding=None):
        """UPDATE_SNAPSHOTS=1 rewrites it. Figures that tuning or the processor may change are masked."""
        screen = re.sub(r" *[ -]\d*\.\d+", " N", self.screen)
        screen = re.sub(r"(─ Help ─+) \d+%", r"\1 N%", screen)  # it ends with the config's path
        screen = re.sub(r"N = text.*?(?=│|$)", "N = sum", screen, flags=re.MULTILINE)
        screen = re.sub(r"[█▒+]*[█▒][█▒+]* *", "█ ", screen) + "\n"
        screen = re.sub(hiding, "…", screen) if hiding else screen
        file = SNAPSHOTS / f"{name}-{self.app.size.width}x{self.app.size.height}.txt"
        if os.environ.get("UPDATE_SNAPSHOTS"):
            file.write_text(screen, encoding="utf-8")
        kept = file.read_text(encoding="utf-8")
        assert screen == kept, "\n".join(difflib.unified_diff(kept.split("\n"), screen.split("\n"), file.name, "now"))
