use rule job as validate_complexity with:
    """The mAP of each C on held-out training writers."""
    input:
        unpack(stages.validation_inputs),
    output:
        validation="results/validation/{train}/{method}.csv",
    log:
        "results/logs/validate_complexity/{train}/{method}.log",
    benchmark:
        "results/benchmarks/validate_complexity/{train}/{method}.tsv"
    threads: 4
    params:
        call=library("experiments.paper.scoring:validate"),
        method=stages.scoring,
        complexities=settings.exemplars.complexities,


use rule job as score_pages with:
    """Every page against every other."""
    input:
        unpack(stages.scoring_inputs),
    output:
        scores="results/scores/{dataset}/{method}.npz",
    log:
        "results/logs/score_pages/{dataset}/{method}.log",
    benchmark:
        "results/benchmarks/score_pages/{dataset}/{method}.tsv"
    wildcard_constraints:
        method=plan.pattern(*set(plan.kinds.values()) - {"scores"}),
    threads: lambda wildcards: 2 if plan.methods[wildcards.method].needs_negatives else 1
    params:
        call=library("experiments.paper.scoring:score_pages"),
        method=stages.scoring,
