# Our figures beside the published ones.
use rule job as make_table with:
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
    params:
        call=library("experiments.tables:make_table"),
        rows=lambda wildcards: contents.rows(wildcards.target, wildcards.table),
        metrics=lambda wildcards: settings.tables[wildcards.table].metrics,
        beside=lambda wildcards: {"table": settings.tables[wildcards.table].published_as or wildcards.table},
        seed=settings.seed,


# The papers' claims against our numbers.
use rule job as judge_claims with:
    input:
        scores=contents.claim_files,
    output:
        table="results/{target}/tables/claims.csv",
    log:
        "results/logs/judge_claims/{target}.log",
    params:
        call=library("experiments.paper.claims:judge_claims"),
        claims=contents.claims,
        seed=settings.seed,


# Each query's average precision, and the rank of its first hit.
use rule job as export_queries with:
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
