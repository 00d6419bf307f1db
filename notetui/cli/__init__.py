"""The command line."""

from notetui.cli.main import FrontEnds, run

__all__ = ["FrontEnds", "run"]
