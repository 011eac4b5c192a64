"""Writer identification with GMM supervectors and Exemplar-SVMs. README.md lists the targets."""

import sys
from pathlib import Path

ROOT = Path(workflow.basedir)
sys.path.insert(0, str(ROOT / "workflow"))

from writerid.config.base import NAME_PATTERN
from writerid.config.settings import validate
from writerid.errors import InputError
from writerid.provenance import code_hash


configfile: ROOT / "config/config.yaml"
configfile: ROOT / "config/datasets.yaml"


try:
    settings = validate(config)
except InputError as error:
    sys.exit(f"Error: {error}")

ENVIRONMENT = str(ROOT / "envs/environment.yaml")


wildcard_constraints:
    dataset=NAME_PATTERN,
    method=NAME_PATTERN,


include: "workflow/rules/data.smk"
