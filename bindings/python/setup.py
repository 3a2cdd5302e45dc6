"""Builds libpto from the checkout, and puts it in the package."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from setuptools import Distribution, setup  # type: ignore[import]
from setuptools.command.build_py import build_py  # type: ignore[import]

ROOT = Path(__file__).resolve().parents[2]


class BuildWithLibrary(build_py):  # type: ignore[misc]
    def run(self) -> None:
        super().run()
        library = os.environ.get("PTO_LIBRARY")
        if not library:
            subprocess.run(["ninja", "build/libpto.so"], cwd=ROOT, check=True)
        shutil.copy(library or ROOT / "build/libpto.so", Path(self.build_lib, "pto_avs/libpto.so"))


class ForThisPlatform(Distribution):  # type: ignore[misc]
    def has_ext_modules(self) -> bool:
        return True


def version() -> str:
    header = (ROOT / "reports/result.h").read_text(encoding="utf-8")
    return str(re.findall(r'#define PROGRAM_VERSION "([^"]+)"', header)[0])


setup(version=version(), distclass=ForThisPlatform, cmdclass={"build_py": BuildWithLibrary})
