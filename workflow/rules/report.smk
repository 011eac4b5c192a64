rule draw_figure:
    input:
        files=lambda wildcards: drawing(wildcards)[1],
    output:
        figure=report(
            "results/{target}/figures/{figure}.png",
            caption="../report/figure.rst",
            category="Figures",
            labels={"figure": "{figure}"},
        ),
    log:
        "results/logs/draw_figure/{target}/{figure}.log",
    benchmark:
        "results/benchmarks/draw_figure/{target}/{figure}.tsv"
    wildcard_constraints:
        target=PAPER_TARGET,
        figure="|".join(settings.figures),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=800,
        runtime=10,
    params:
        function=lambda wildcards: drawing(wildcards)[0],
        arguments=lambda wildcards: drawing(wildcards)[2],
        code=code_hash("report/charts.py", "report/illustrations.py", "report/plots.py"),
    script:
        "../scripts/draw_figure.py"


rule write_report:
    input:
        unpack(report_inputs),
    output:
        report="results/{target}/report.html",
        summary="results/{target}/summary.txt",
    log:
        "results/logs/write_report/{target}.log",
    benchmark:
        "results/benchmarks/write_report/{target}.tsv"
    wildcard_constraints:
        target=PAPER_TARGET,
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=800,
        runtime=10,
    params:
        captions=captions,
        not_run=lambda wildcards: plan.not_run(wildcards.target),
        settings=shown_settings,
        code=code_hash("report/paper.py", "report/grids.py", "report/provenance.py", "report/templates"),
    script:
        "../scripts/write_report.py"


rule publish_results:
    input:
        report="results/{target}/report.html",
    output:
        folder=directory("reports/{target}"),
    log:
        "results/logs/publish_results/{target}.log",
    wildcard_constraints:
        target="demo|reproduce|beyond",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=300,
        runtime=5,
    params:
        captions=captions,
        code=code_hash("report/publishing.py", "report/grids.py"),
    script:
        "../scripts/publish_results.py"
