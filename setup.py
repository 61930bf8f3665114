"""Compiles the simulation's hot modules with mypyc. pyproject.toml has the rest of the build.

A wheel is compiled and an editable install is not; `make install` adds a build to a checkout.
Without a working C compiler, Hexlab runs from source with the same results.
"""

import runpy
import shutil
import sys
from pathlib import Path

from setuptools import setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CCompilerError, ExecError, PlatformError

compiled = runpy.run_path("simulation/compiled.py")

FLAGS = (
    # A fused multiply-add rounds differently from Python, and would change the games.
    "-ffp-contract=off",
    # Lets the compiler inline one of the build's functions in another.
    "-fvisibility=hidden",
)


class BuildApart(build_ext):
    """Keeps the extensions away from the source, where a stale one would win over an edit."""

    def folder(self):
        return Path(self.build_lib, "simulation", compiled["BUILDS"], compiled["build_name"]())

    def get_ext_fullpath(self, name):
        return str(self.folder() / (name + compiled["EXTENSION_SUFFIXES"][0]))

    def run(self):
        shutil.rmtree(self.folder().parent, ignore_errors=True)
        try:
            super().run()
        except (CCompilerError, ExecError, PlatformError) as error:
            shutil.rmtree(self.folder().parent, ignore_errors=True)
            print(f"Hexlab will run uncompiled, which is slower: {error}", file=sys.stderr)
        else:
            (self.folder() / compiled["FINISHED"]).touch()


def extensions():
    from mypyc.build import mypycify

    paths = [
        f"simulation/{package}/{name}.py"
        for package, names in compiled["MODULES"].items()
        for name in names.split()
    ]
    found = mypycify(["--config-file=", *paths], group_name="hexlab", debug_level="0")
    for extension in found:
        extension.extra_compile_args = [*extension.extra_compile_args, *FLAGS]
    return found


if {"bdist_wheel", "build_ext"} & set(sys.argv):
    setup(ext_modules=extensions(), cmdclass={"build_ext": BuildApart})
else:
    setup()
