"""hnswlib comes only as source, so notetui depends on it only where it can be compiled."""

import os
import shlex
import subprocess
import sysconfig
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


def has_compiler() -> bool:
    compiler = shlex.split(os.environ.get("CXX") or sysconfig.get_config_var("CXX") or "c++")
    command = [*compiler, "-E", "-x", "c++", "-I", sysconfig.get_path("include"), "-"]
    try:
        return not subprocess.run(command, input=b"#include <Python.h>\n", capture_output=True).returncode
    except OSError:
        return False


class Hook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if has_compiler():
            build_data["dependencies"] += self.metadata.core.optional_dependencies["graph"]
