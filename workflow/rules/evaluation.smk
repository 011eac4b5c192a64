use rule job as make_table with:
    """Our figures beside the published ones."""
    input:
        scores=lambda wildcards: files_of(contents.rows(wildcards.target, wildcards.table)),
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
        target="demo|headline|reproduce|study",
    params:
        call=library("experiments.tables:make_table"),
        rows=lambda wildcards: contents.rows(wildcards.target, wildcards.table),
        metrics=lambda wildcards: settings.tables[wildcards.table].metrics,
        beside=lambda wildcards: {"table": settings.tables[wildcards.table].published_as or wildcards.table},
        seed=settings.seed,


use rule job as judge_claims with:
    """The papers' claims against our numbers."""
    input:
        scores=contents.claim_files,
        published=ROOT / "config/published.csv",
    output:
        table="results/{target}/tables/claims.csv",
    log:
        "results/logs/judge_claims/{target}.log",
    params:
        call=library("experiments.paper.claims:judge_claims"),
        claims=contents.claims,
        seed=settings.seed,


use rule job as export_queries with:
    """Each query's average precision, and the rank of its first hit."""
    input:
        scores="results/scores/{dataset}/{method}.npz",
        listing="results/pages/{dataset}.csv",
    output:
        queries="results/queries/{dataset}/{method}.csv",
    log:
        "results/logs/export_queries/{dataset}/{method}.log",
    wildcard_constraints:
        method=NAME_PATTERN,
    params:
        call=library("experiments.scored:export_queries"),
