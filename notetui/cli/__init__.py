"""The command line."""

from notetui.cli.main import run
from notetui.cli.options import FrontEnds

__all__ = ["FrontEnds", "run"]
