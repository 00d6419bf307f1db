"""Measures notetui beside its baselines. Run `python -m benchmark --help` in a checkout, on Linux or macOS."""

import os

# As the installed command does, and before numpy is imported.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
