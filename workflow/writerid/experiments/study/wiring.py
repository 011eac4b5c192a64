"""The files and parameters of the target `study`."""

from dataclasses import dataclass
from typing import Any

from writerid.errors import InputError, plain_errors
from writerid.experiments.paper.contents import Contents


@dataclass(frozen=True)
class StudyWiring:
    contents: Contents

    @plain_errors()
    def files(self, _wildcards: Any) -> dict[str, list[str]]:
        if not (tables := self.contents.settings.study.tables):
            raise InputError("The config's `study` names no tables. Give a --configfile like the one in docs/study.md.")
        places = {"tables": "tables/{}.csv", "latex": "tables/{}.tex", "figures": "figures/{}.png"}
        return {key: [f"results/study/{place.format(table)}" for table in tables] for key, place in places.items()}

    @property
    def methods(self) -> list[str]:
        return list(dict.fromkeys(row.method for row in self.contents.plan.runs("study")))

    @property
    def key(self) -> str:
        baseline = self.contents.settings.study.baseline
        key = "Percentages, with 95% intervals from resampling writers."
        compared = " Below each is its paired difference from {}, and the p-value of a permutation test over writers."
        return key + (compared.format(self.contents.plan.methods[baseline].title) if baseline else "")

    def table_texts(self, wildcards: Any) -> dict[str, str]:
        return self.contents.captions["tables"][wildcards.table] | {"key": self.key}

    def texts(self, _wildcards: Any) -> dict[str, Any]:
        settings = self.contents.settings
        shown = {name: settings.methods[name] for name in self.methods if name in settings.methods}
        own = {"title": settings.study.title, "key": self.key, "settings": self.contents.shown_settings | shown}
        return own | {"tables": {name: self.contents.captions["tables"][name] for name in settings.study.tables}}
