rule validate_complexity:
    """The mAP of each C on held-out training writers."""
    input:
        unpack(validation_inputs),
    output:
        validation="results/validation/{train}/{method}.csv",
    log:
        "results/logs/validate_complexity/{train}/{method}.log",
    benchmark:
        "results/benchmarks/validate_complexity/{train}/{method}.tsv"
    wildcard_constraints:
        method=PAPER_METHOD,
    conda:
        ENVIRONMENT
    threads: 4
    resources:
        mem_mb=1500,
        runtime=30,
    params:
        encoding=encoding_of,
        scorer=lambda wildcards: plan.methods[wildcards.method].scorer,
        complexities=settings.exemplars.complexities,
        seed=lambda wildcards: plan.seed(wildcards.method),
        code=code_hash(*ENCODING_CODE, *SCORING_CODE, *METRIC_CODE),
    script:
        "../scripts/validate_complexity.py"


rule score_pages:
    """Every page against every other."""
    input:
        unpack(encoding_inputs),
        unpack(exemplar_inputs),
    output:
        scores="results/scores/{dataset}/{method}.npz",
    log:
        "results/logs/score_pages/{dataset}/{method}.log",
    benchmark:
        "results/benchmarks/score_pages/{dataset}/{method}.tsv"
    wildcard_constraints:
        method=PAPER_METHOD,
    conda:
        ENVIRONMENT
    threads: lambda wildcards: 1 if plan.methods[wildcards.method].scorer == "cosine" else 2
    resources:
        mem_mb=1500,
        runtime=30,
    params:
        encoding=encoding_of,
        scorer=lambda wildcards: plan.methods[wildcards.method].scorer,
        negative_count=lambda wildcards: plan.methods[wildcards.method].negative_count,
        seed=lambda wildcards: plan.seed(wildcards.method),
        code=code_hash(*ENCODING_CODE, *SCORING_CODE),
    script:
        "../scripts/score_pages.py"
