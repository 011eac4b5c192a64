from writerid.casework import request as requests

CASEWORK = requests.located(settings.casework, Path(workflow.rundir))


def case_file(folder, suffix):
    return str(requests.Request("{command}", CASEWORK).work / folder / "".join(["{command}-{signature}", suffix]))


def request_of(wildcards):
    return {"command": wildcards.command, "options": CASEWORK.model_dump(), "seed": settings.seed}


def receipt_of(command):
    """A function, so that a folder is only listed if its target is wanted."""

    def due_receipt(wildcards):
        with plain_errors():
            return str(requests.Request(command, CASEWORK, settings.seed).due_receipt())

    return due_receipt


def encoded_shares(wildcards):
    """With one job, the rule that answers does the encoding itself, which saves the start of two."""
    shares = range(CASEWORK.jobs) if CASEWORK.jobs > 1 else []
    return expand(rules.encode_scans.output.done, share=shares, **wildcards)
