"""Run the paper's experiments on synthetic pages.

examples:
  writerid demo --out demo
"""

import shutil
from argparse import ArgumentParser

from writerid.casework.launcher import run_target
from writerid.casework.output import SUMMARY, OutputFolder
from writerid.config.casework import Casework
from writerid.files import locked


class Demo:
    def add_flags(self, parser: ArgumentParser) -> None:
        pass

    def folder(self, options: Casework) -> OutputFolder:
        return OutputFolder(options.out_of("demo"), ["tables", "figures"])

    def run(self, options: Casework, cores: int | None, profile: str | None) -> list[str]:
        folder = self.folder(options)
        run_target("demo", options, folder, [], cores, profile)
        results = folder.work / "results" / "demo"
        with locked(folder.lock):
            folder.claim(path.name for path in results.iterdir())
            shutil.copytree(results, folder.path, dirs_exist_ok=True)
        return (results / SUMMARY).read_text("utf-8").rstrip().split("\n")


COMMAND = Demo()
