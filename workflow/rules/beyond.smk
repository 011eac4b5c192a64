include: "beyond_helpers.smk"


rule beyond:
    """The `default` model: its accuracy, robustness and likelihood ratios."""
    input:
        report="results/beyond/report.html",


rule model:
    """The `default` model alone, as the package ships it."""
    input:
        model=MODEL_FILE,


rule gather_corpus:
    """The streams' PCAs and UBMs, and their tallies of the training pages and of altered copies."""
    input:
        listing=listing_file(BEYOND_TRAIN),
    output:
        streams="results/hand/streams.npz",
        corpus="results/hand/corpus.npz",
    log:
        "results/logs/gather_corpus.log",
    benchmark:
        "results/benchmarks/gather_corpus.tsv"
    conda:
        ENVIRONMENT
    threads: MAX_THREADS
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        recipe=BEYOND.recipe.model_dump(exclude={"whitening"}),
        seed=settings.seed,
        code=code_hash(*TALLY_CODE, "hand/corpus.py", "hand/excerpts.py", "hand/packed.py"),
    script:
        "../scripts/gather_corpus.py"


rule fit_model:
    """The whitening, and the calibration on held-out writers. The paper's UBM goes into the same file."""
    input:
        streams="results/hand/streams.npz",
        corpus="results/hand/corpus.npz",
        background=lambda wildcards: background_file(BEYOND.test, "proposed"),
    output:
        model=MODEL_FILE,
    log:
        "results/logs/fit_model.log",
    benchmark:
        "results/benchmarks/fit_model.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
    params:
        recipe=BEYOND.recipe.model_dump(),
        population=BEYOND.population,
        paper_sift=extractor("contour"),
        relevance=settings.relevance,
        seed=settings.seed,
        code=code_hash(*MODEL_CODE),
    script:
        "../scripts/fit_model.py"


rule fit_best:
    """The embedding of `best`, which shares the streams of `default`."""
    input:
        corpus="results/hand/corpus.npz",
    output:
        embedding="results/hand/best.npz",
    log:
        "results/logs/fit_best.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
    params:
        recipe=BEYOND.recipe.with_whitening(BEYOND.best).model_dump(),
        code=code_hash(*EMBEDDING_CODE),
    script:
        "../scripts/fit_best.py"


rule tally_pages:
    """A data set's pages, from their files to the streams' tallies."""
    input:
        streams="results/hand/streams.npz",
        listing="results/pages/{dataset}.csv",
    output:
        tallies=TALLIES,
    log:
        "results/logs/tally_pages/{dataset}.log",
    benchmark:
        "results/benchmarks/tally_pages/{dataset}.tsv"
    conda:
        ENVIRONMENT
    threads: MAX_THREADS
    resources:
        mem_mb=2000,
        runtime=60,
    params:
        code=code_hash(*TALLY_CODE, "evaluation/beyond/tallied.py"),
    script:
        "../scripts/tally_pages.py"


rule score_hands:
    """Every page against every other, plain and re-ranked."""
    input:
        model=MODEL_FILE,
        best="results/hand/best.npz",
        tallies=TALLIES,
        listing="results/pages/{dataset}.csv",
    output:
        default="results/scores/{dataset}/default.npz",
        best="results/scores/{dataset}/best.npz",
        reranked="results/scores/{dataset}/best+rerank.npz",
    log:
        "results/logs/score_hands/{dataset}.log",
    benchmark:
        "results/benchmarks/score_hands/{dataset}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1500,
        runtime=10,
    params:
        code=code_hash(*MODEL_CODE, "scoring/rerank.py"),
    script:
        "../scripts/score_hands.py"


rule question_pages:
    """Each test writer's first page, altered or cut down, against the other pages."""
    input:
        model=MODEL_FILE,
        tallies=TALLIES.format(dataset=BEYOND.test),
        listing=listing_file(BEYOND.test),
        encodings=f"results/encodings/{BEYOND.test}/proposed.npz",
    output:
        answers=ANSWERS,
    log:
        "results/logs/question_pages.log",
    benchmark:
        "results/benchmarks/question_pages.tsv"
    conda:
        ENVIRONMENT
    threads: MAX_THREADS
    resources:
        mem_mb=3000,
        runtime=60,
    params:
        code=code_hash(*TALLY_CODE, *MODEL_CODE, "hand/excerpts.py", "evaluation/beyond/robustness.py"),
    script:
        "../scripts/question_pages.py"


rule tabulate_accuracy:
    """Retrieval and verification, beside the paper's methods."""
    input:
        scores=files_of(accuracy_rows()),
        published=ROOT / "config/published.csv",
    output:
        table=beyond_table("beyond"),
    log:
        "results/logs/tabulate_accuracy.log",
    benchmark:
        "results/benchmarks/tabulate_accuracy.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=800,
        runtime=10,
    params:
        rows=accuracy_rows(),
        metrics=["S-1", "H-2", "H-3", "mAP", "EER"],
        seed=settings.seed,
        code=code_hash(*METRIC_CODE, "evaluation/tables.py"),
    script:
        "../scripts/tabulate_accuracy.py"


rule tabulate_robustness:
    """Top-1 under each alteration, and for each amount of writing."""
    input:
        answers=ANSWERS,
        listing=listing_file(BEYOND.test),
        default=scores_file(BEYOND.test, "default"),
        proposed=scores_file(BEYOND.test, "proposed"),
    output:
        robustness=beyond_table("robustness"),
        amounts=beyond_table("amounts"),
    log:
        "results/logs/tabulate_robustness.log",
    benchmark:
        "results/benchmarks/tabulate_robustness.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=800,
        runtime=10,
    params:
        dataset=dataset_cells(BEYOND.test),
        seed=settings.seed,
        code=code_hash(*METRIC_CODE, "evaluation/beyond/tables.py"),
    script:
        "../scripts/tabulate_robustness.py"


rule tabulate_evidence:
    """Cllr and the rates of misleading evidence."""
    input:
        model=MODEL_FILE,
        answers=ANSWERS,
        tallies=expand(TALLIES, dataset=BEYOND_SETS),
        listings=[listing_file(name) for name in BEYOND_SETS],
    output:
        table=beyond_table("evidence"),
        ratios=RATIOS,
    log:
        "results/logs/tabulate_evidence.log",
    benchmark:
        "results/benchmarks/tabulate_evidence.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1500,
        runtime=10,
    params:
        datasets=[dataset_cells(name) for name in BEYOND_SETS],
        test=BEYOND.test,
        code=code_hash(*MODEL_CODE, "evaluation/evidence.py", "evaluation/beyond/tables.py"),
    script:
        "../scripts/tabulate_evidence.py"


rule tabulate_verdicts:
    """What `identify` says of known writers and of strangers."""
    input:
        model=MODEL_FILE,
        tallies=expand(TALLIES, dataset=BEYOND_SETS),
        listings=[listing_file(name) for name in BEYOND_SETS],
    output:
        table=beyond_table("identification"),
    log:
        "results/logs/tabulate_verdicts.log",
    benchmark:
        "results/benchmarks/tabulate_verdicts.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1500,
        runtime=10,
    params:
        datasets=[dataset_cells(name) for name in BEYOND_SETS],
        test=BEYOND.test,
        seed=settings.seed,
        code=code_hash(*MODEL_CODE, "hand/verdict.py", "evaluation/beyond/identification.py"),
    script:
        "../scripts/tabulate_verdicts.py"


rule tabulate_ablation:
    """The method with one part taken out at a time. The test set has no part in this."""
    input:
        corpus="results/hand/corpus.npz",
        tallies=expand(TALLIES, dataset=COLLECTIONS),
        listings=[listing_file(name) for name in COLLECTIONS],
    output:
        table=beyond_table("ablation"),
    log:
        "results/logs/tabulate_ablation.log",
    benchmark:
        "results/benchmarks/tabulate_ablation.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=2500,
        runtime=20,
    params:
        beyond=BEYOND.model_dump(),
        status={name: beyond_status(name) for name in [BEYOND_TRAIN, *COLLECTIONS]},
        seed=settings.seed,
        code=code_hash(*EMBEDDING_CODE, *METRIC_CODE, "evaluation/beyond/ablation.py"),
    script:
        "../scripts/tabulate_ablation.py"


rule draw_beyond_figure:
    """A figure from a table, or from the likelihood ratios."""
    input:
        source=lambda wildcards: BEYOND_FIGURES[wildcards.figure][1],
    output:
        figure=report(
            "results/beyond/figures/{figure}.png",
            caption="../report/beyond.rst",
            category="Beyond the paper",
            labels={"result": "{figure} figure"},
        ),
    log:
        "results/logs/draw_beyond_figure/{figure}.log",
    benchmark:
        "results/benchmarks/draw_beyond_figure/{figure}.tsv"
    wildcard_constraints:
        figure="|".join(BEYOND_FIGURES),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=800,
        runtime=10,
    params:
        function=lambda wildcards: f"beyond_charts.{BEYOND_FIGURES[wildcards.figure][0]}",
        arguments=lambda wildcards, input: [input.source],
        code=code_hash("report/beyond_charts.py", "report/plots.py"),
    script:
        "../scripts/draw_figure.py"


rule write_beyond_report:
    """All the tables and figures on one page."""
    input:
        model=MODEL_FILE,
        accuracy="results/beyond/tables/beyond.csv",
        tables=expand(
            "results/beyond/tables/{table}.csv",
            table=["robustness", "amounts", "evidence", "identification", "ablation"],
        ),
        figures=expand("results/beyond/figures/{figure}.png", figure=BEYOND_FIGURES),
    output:
        report="results/beyond/report.html",
        summary="results/beyond/summary.txt",
    log:
        "results/logs/write_beyond_report.log",
    benchmark:
        "results/benchmarks/write_beyond_report.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=800,
        runtime=10,
    params:
        datasets={
            "test": BEYOND.test,
            "train": BEYOND_TRAIN,
            "not_run": [name for name in BEYOND.collections if name not in COLLECTIONS],
        },
        settings=BEYOND.recipe.model_dump() | {"seed": settings.seed},
        code=code_hash("report/beyond.py", "report/grids.py", "report/provenance.py", "report/templates"),
    script:
        "../scripts/write_beyond_report.py"
