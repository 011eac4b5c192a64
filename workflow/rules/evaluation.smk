rule make_table:
    """Our figures beside the published ones."""
    input:
        scores=lambda wildcards: files_of(table_rows(wildcards.target, wildcards.table)),
        published=ROOT / "config/published.csv",
    output:
        table=report(
            "results/{target}/tables/{table}.csv",
            caption="../report/table.rst",
            category="Tables",
            labels={"table": "{table}"},
        ),
    log:
        "results/logs/make_table/{target}/{table}.log",
    benchmark:
        "results/benchmarks/make_table/{target}/{table}.tsv"
    wildcard_constraints:
        target=PAPER_TARGET,
        table="|".join(map(re.escape, settings.tables)),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=800,
        runtime=10,
    params:
        rows=lambda wildcards: table_rows(wildcards.target, wildcards.table),
        metrics=lambda wildcards: settings.tables[wildcards.table].metrics,
        published_as=lambda wildcards: settings.tables[wildcards.table].published_as or wildcards.table,
        seed=settings.seed,
        code=code_hash(*METRIC_CODE, "evaluation/tables.py"),
    script:
        "../scripts/make_table.py"


rule judge_claims:
    """The papers' claims against our numbers."""
    input:
        scores=claim_files,
    output:
        table="results/{target}/tables/claims.csv",
    log:
        "results/logs/judge_claims/{target}.log",
    wildcard_constraints:
        target=PAPER_TARGET,
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=800,
        runtime=10,
    params:
        claims=claims_of,
        seed=settings.seed,
        code=code_hash(*METRIC_CODE, "evaluation/claims.py"),
    script:
        "../scripts/judge_claims.py"


rule export_queries:
    """Each query's average precision, and the rank of its first hit."""
    input:
        scores="results/scores/{dataset}/{method}.npz",
        listing="results/pages/{dataset}.csv",
    output:
        queries="results/queries/{dataset}/{method}.csv",
    log:
        "results/logs/export_queries/{dataset}/{method}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=800,
        runtime=10,
    params:
        code=code_hash(*METRIC_CODE),
    script:
        "../scripts/export_queries.py"
