from writerid.experiments.beyond.wiring import FIGURES, INK_TABLES, LAYOUTS, RATIOS, REFITTED, STATISTICS

ALTERED, INK_MEASURES = "results/default/altered.npz", "results/ink/measures/{dataset}.npz"
CAPTION = {"caption": "../report/beyond.rst", "category": "Beyond the paper"}
TABLES = {
    name: report(unlisted(f"results/beyond/tables/{name}.csv"), labels={"result": f"{name} table"}, **CAPTION)
    for name in LAYOUTS
}


rule beyond:
    """The `default` model: its accuracy, robustness and likelihood ratios."""
    input:
        report="results/beyond/report.html",
        scores=scores_file(beyond.test, "default"),


use rule job as stream_statistics with:
    """A data set's pages, from their ink to their statistics under the streams."""
    input:
        streams=STREAMS,
        cleaned=CLEANED,
        listing="results/pages/{dataset}.csv",
    output:
        statistics=STATISTICS,
    log:
        "results/logs/stream_statistics/{extent}/{dataset}.log",
    threads: MAX_THREADS
    resources:
        mem_mb=2000,
        runtime=60,
    params:
        call=library("experiments.beyond.statistics:stream_statistics"),


use rule job as embed_statistics with:
    """Each page's vector under a model that is fitted here."""
    input:
        model=lambda wildcards: (
            BEST_MODEL if plan.kinds[wildcards.method] == "best" else beyond.model_without(wildcards.dataset)
        ),
        statistics=STATISTICS.format(extent="whole", dataset="{dataset}"),
        listing="results/pages/{dataset}.csv",
    output:
        encodings="results/encodings/{dataset}/{method}.npz",
    log:
        "results/logs/embed_statistics/{dataset}/{method}.log",
    wildcard_constraints:
        method=plan.pattern("best", "refitted"),
    params:
        call=library("experiments.beyond.scores:embed_statistics"),


use rule job as embed_cleaned with:
    """Each page's vector under the shipped model."""
    input:
        model=LIBRARY / "models/default.npz",
        cleaned=CLEANED.format(extent="whole", dataset="{dataset}"),
        listing="results/pages/{dataset}.csv",
    output:
        encodings="results/encodings/{dataset}/{method}.npz",
    log:
        "results/logs/embed_cleaned/{dataset}/{method}.log",
    wildcard_constraints:
        method=plan.pattern("shipped"),
    threads: MAX_THREADS
    resources:
        mem_mb=2000,
        runtime=60,
    params:
        call=library("experiments.beyond.scores:embed_cleaned"),


use rule job as alter_pages with:
    """Each test writer's first page, altered or cut down."""
    input:
        streams=STREAMS,
        paper=PAPER_MODEL,
        listing=listing_file(beyond.test),
        encodings=f"results/encodings/{beyond.test}/proposed.npz",
    output:
        altered=unlisted(ALTERED),
    log:
        "results/logs/alter_pages/{folder}.log",
    threads: MAX_THREADS
    resources:
        mem_mb=3000,
        runtime=60,
    params:
        call=library("experiments.beyond.altered:alter_pages"),


use rule job as tabulate_accuracy with:
    """Retrieval and verification, beside the paper's methods."""
    input:
        scores=files_of(beyond.rows),
        published=ROOT / "config/published.csv",
    output:
        table=TABLES["beyond"],
    log:
        "results/logs/tabulate_accuracy/{folder}.log",
    params:
        call=library("experiments.tables:make_table"),
        rows=beyond.rows,
        metrics=["S-1", "H-2", "H-3", "mAP", "EER"],
        beside={"table": "table4", "quoted": ""},
        seed=settings.seed,


use rule job as tabulate_robustness with:
    """Top-1 under each alteration, and for each amount of writing."""
    input:
        model=SHIPPED_MODEL,
        altered=ALTERED,
        statistics=STATISTICS.format(extent="whole", dataset=beyond.test),
        listing=listing_file(beyond.test),
        scores=[scores_file(beyond.test, method) for method in (REFITTED, "proposed")],
    output:
        robustness=TABLES["robustness"],
        amounts=TABLES["amounts"],
    log:
        "results/logs/tabulate_robustness/{folder}.log",
    params:
        call=library("experiments.beyond.robustness:tabulate_robustness"),
        dataset=beyond.test,
        status=beyond.status[beyond.test],
        seed=settings.seed,


use rule job as tabulate_evidence with:
    """The likelihood ratios of `verify`."""
    input:
        needed=beyond.needed(beyond.cases),
        altered=ALTERED,
    output:
        evidence=TABLES["evidence"],
        conditions=TABLES["conditions"],
        ratios=unlisted(RATIOS),
    log:
        "results/logs/tabulate_evidence/{folder}.log",
    resources:
        mem_mb=2500,
        runtime=20,
    params:
        call=library("experiments.beyond.evidence:tabulate_evidence"),
        rows=beyond.cases,


use rule job as tabulate_identification with:
    """The verdicts of `identify`."""
    input:
        needed=beyond.needed(beyond.cases),
    output:
        table=TABLES["identification"],
    log:
        "results/logs/tabulate_identification/{folder}.log",
    resources:
        mem_mb=2500,
        runtime=20,
    params:
        call=library("experiments.beyond.identification:tabulate_identification"),
        rows=beyond.cases,
        seed=settings.seed,


use rule job as tabulate_grouping with:
    """The ranking and the groups of `search`."""
    input:
        needed=beyond.needed(beyond.cases),
    output:
        table=TABLES["grouping"],
    log:
        "results/logs/tabulate_grouping/{folder}.log",
    resources:
        mem_mb=2500,
        runtime=20,
    params:
        call=library("experiments.beyond.searching:tabulate_grouping"),
        rows=beyond.cases,
        seed=settings.seed,


use rule job as tabulate_passages with:
    """How well pages are divided into hands."""
    input:
        needed=beyond.needed(beyond.divided),
    output:
        table=TABLES["passages"],
    log:
        "results/logs/tabulate_passages/{folder}.log",
    threads: MAX_THREADS
    resources:
        mem_mb=4000,
        runtime=60,
    params:
        call=library("experiments.beyond.passages:tabulate_passages"),
        rows=beyond.divided,
        seed=settings.seed,


use rule job as measure_ink with:
    """How much of each page's writing is kept, what else is, and whether it comes upright."""
    input:
        streams=STREAMS,
        listing="results/pages/{dataset}.csv",
    output:
        measures=INK_MEASURES,
    log:
        "results/logs/measure_ink/{dataset}.log",
    threads: MAX_THREADS
    resources:
        mem_mb=4000,
        runtime=60,
    params:
        call=library("experiments.ink.measuring:measure_pages"),
        unfitted=lambda wildcards: settings.ink.unfitted_network(wildcards.dataset),
        compared=lambda wildcards: wildcards.dataset in settings.ink.compared,


use rule job as tabulate_ink with:
    """Those measures for each collection."""
    input:
        measures=expand(INK_MEASURES, dataset=beyond.measured),
        models=[beyond.model_without(name if name in settings.ink.compared else "") for name in beyond.measured],
    output:
        tables=[TABLES[name] for name in INK_TABLES],
    log:
        "results/logs/tabulate_ink/{folder}.log",
    params:
        call=library("experiments.ink.table:tabulate_ink"),
        status=beyond.ink_status,


use rule job as tabulate_stationery with:
    """How often a shared form or stamp makes two writers one."""
    input:
        model=SHIPPED_MODEL,
        listing=listing_file(beyond.test),
    output:
        table=TABLES["stationery"],
    log:
        "results/logs/tabulate_stationery/{folder}.log",
    threads: MAX_THREADS
    params:
        call=library("experiments.beyond.stationery:tabulate_stationery"),
        dataset=beyond.test,
        status=beyond.status[beyond.test],


use rule job as tabulate_ablation with:
    """The method with one part taken out at a time. The test set has no part in this."""
    input:
        **beyond.material(),
        needed=[case["statistics"] for case in beyond.ablated],
    output:
        table=TABLES["ablation"],
    log:
        "results/logs/tabulate_ablation/{folder}.log",
    threads: 2
    resources:
        mem_mb=6000,
        runtime=20,
    params:
        call=library("experiments.beyond.ablation:tabulate_ablation"),
        beyond=settings.beyond.model_dump(),
        sources=beyond.sources,
        unseen=beyond.ablation_unseen,
        rows=beyond.ablated,
        status=beyond.status[beyond.train],


use rule job as tabulate_tuning with:
    """The choices behind `best`. The test set has no part in this."""
    input:
        **beyond.material(1),
    output:
        table=TABLES["tuning"],
    log:
        "results/logs/tabulate_tuning/{folder}.log",
    resources:
        mem_mb=2500,
        runtime=10,
    params:
        call=library("experiments.beyond.tuning:tabulate_tuning"),
        beyond=settings.beyond.model_dump(),
        sources=[beyond.sources[beyond.train]],
        bonuses={name: plan.methods[name].across_alphabets for name in ("best", "best+rerank")},
        seed=settings.seed,


use rule job as draw_beyond_figure with:
    """A figure from a table, or from the likelihood ratios."""
    input:
        source=lambda wildcards: FIGURES[wildcards.figure],
    output:
        picture=report("results/beyond/figures/{figure}.png", labels={"result": "{figure} figure"}, **CAPTION),
        pdf="results/beyond/figures/{figure}.pdf",
    log:
        "results/logs/draw_beyond_figure/{figure}.log",
    wildcard_constraints:
        figure="|".join(FIGURES),
    params:
        call=library("experiments.beyond.charts:draw_beyond_figure"),


use rule job as write_beyond_report with:
    """All the tables and figures on one page."""
    input:
        model=SHIPPED_MODEL,
        tables=expand("results/beyond/tables/{table}.csv", table=LAYOUTS),
        figures=expand("results/beyond/figures/{figure}.png", figure=FIGURES),
    output:
        report=unlisted("results/beyond/report.html"),
        summary=unlisted("results/beyond/summary.txt"),
    log:
        "results/logs/write_beyond_report/{folder}.log",
    params:
        call=library("experiments.beyond.report:write_beyond_report"),
        datasets=beyond.roles,
        settings=settings.beyond.recipe.model_dump() | {"seed": settings.seed},
