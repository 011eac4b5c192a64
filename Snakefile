# Writer identification with GMM supervectors and Exemplar-SVMs. README.md lists the targets.

import re
import sys
from pathlib import Path

ROOT = Path(workflow.basedir)
sys.path.insert(0, str(ROOT / "workflow"))

from writerid.config.base import NAME_PATTERN
from writerid.config.settings import Settings
from writerid.provenance import code_hash


configfile: ROOT / "config/config.yaml"
configfile: ROOT / "config/datasets.yaml"
configfile: ROOT / "config/experiments.yaml"
configfile: ROOT / "config/beyond.yaml"
configfile: ROOT / "config/casework.yaml"


report: "workflow/report/workflow.rst"


include: "workflow/rules/run_helpers.smk"


with plain_errors():
    settings = Settings.checked(config)
    LOCK = lock_directory() if workflow.is_main_process and not workflow.dryrun else None

ENVIRONMENT = str(ROOT / "envs/environment.yaml")


wildcard_constraints:
    dataset=NAME_PATTERN,
    train=NAME_PATTERN,
    method=NAME_PATTERN,
    sampling=NAME_PATTERN,
    batch=NAME_PATTERN,


include: "workflow/rules/data.smk"
include: "workflow/rules/paper_helpers.smk"
include: "workflow/rules/features.smk"
include: "workflow/rules/background.smk"
include: "workflow/rules/encoding.smk"
include: "workflow/rules/scoring.smk"
include: "workflow/rules/evaluation.smk"
include: "workflow/rules/report_helpers.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/beyond.smk"
include: "workflow/rules/casework.smk"


rule demo:
    """Every method, table and figure on synthetic pages, offline."""
    default_target: True
    input:
        report="results/demo/report.html",
        encodings="results/encodings/synthetic/proposed.npz",
        queries="results/queries/synthetic/proposed.csv",


rule headline:
    """The paper's two main rows on ICDAR 2013."""
    input:
        report="results/headline/report.html",


rule reproduce:
    """Every table and figure of both papers, on the enabled data sets."""
    input:
        report="results/reproduce/report.html",


rule publish:
    """Copy the current tables and figures to reports/."""
    input:
        folders=["reports/reproduce", "reports/beyond"],


onstart:
    note_rule_graph()


onsuccess:
    print_summaries()


onerror:
    print_errors()
