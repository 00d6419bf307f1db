"""The neural models: their files, and running them. Only `files` and `loader` are light to import."""

import os

# These are read when their library is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
