# Writer identification with GMM supervectors and Exemplar-SVMs. README.md lists the targets.

import re
import sys
import time
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(str(workflow.current_basedir))
sys.path.insert(0, str(ROOT / "workflow"))

from writerid import hooks
from writerid.code_hashes import LIBRARY, library
from writerid.config.base import NAME_PATTERN
from writerid.config.settings import Settings, with_defaults
from writerid.datasets import sources
from writerid.errors import plain_errors
from writerid.experiments.beyond.wiring import BeyondWiring
from writerid.experiments.paper.contents import Contents
from writerid.experiments.paper.wiring import MAX_THREADS, StageWiring
from writerid.experiments.paths import files_of, listing_file, scores_file, unlisted
from writerid.experiments.plan import Plan
from writerid.experiments.study.wiring import StudyWiring
from writerid.files import locked


report: "workflow/report/workflow.rst"


conda: "envs/planning.yaml"


STARTED, CALLER = time.time(), hooks.caller(workflow.rundir)
hooks.name_python_plainly()

with plain_errors():
    config.update(with_defaults(config, ROOT / "config"))
    settings = Settings.checked(config)
    data = sources.DataSources(settings, CALLER)
    # Under --sdm conda, the jobs have cyvlfeat even if this process doesn't.
    plan = Plan(
        settings, data.folder, CALLER, bool(find_spec("cyvlfeat") or workflow.deployment_settings.deployment_method)
    )
    stages, beyond = StageWiring(plan, data), BeyondWiring(plan, data.folder)
    contents = Contents(stages)
    study = StudyWiring(contents)
    LOCK = locked(hooks.WORKFLOW_LOCK) if workflow.is_main_process and not workflow.dryrun else None

ENVIRONMENT = str(ROOT / "envs/environment.yaml")


wildcard_constraints:
    dataset=NAME_PATTERN,
    train=NAME_PATTERN,
    method="|".join(map(re.escape, plan.methods)),
    table="|".join(map(re.escape, settings.tables)),
    background="|".join(map(re.escape, plan.backgrounds)),
    sampling=NAME_PATTERN,
    batch=NAME_PATTERN,
    command=NAME_PATTERN,
    archive=NAME_PATTERN,
    repository=NAME_PATTERN,
    target="demo|headline|reproduce",
    seed=r"\d+",
    chunk=r"\d+",
    share=r"\d+",


include: "workflow/rules/job.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/features.smk"
include: "workflow/rules/background.smk"
include: "workflow/rules/encoding.smk"
include: "workflow/rules/scoring.smk"
include: "workflow/rules/evaluation.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/study.smk"
include: "workflow/rules/ink.smk"
include: "workflow/rules/model.smk"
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
    hooks.note_rule_graph(workflow.dag)
    if not workflow.output_settings.verbose:
        hooks.show_only_progress()


onsuccess:
    hooks.print_summaries(workflow.dag)


onerror:
    hooks.print_errors(STARTED)
