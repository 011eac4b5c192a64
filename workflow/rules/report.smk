use rule job as draw_figure with:
    input:
        files=lambda wildcards: contents.chart(wildcards).files,
    output:
        figure=report(
            "results/{target}/figures/{figure}.png",
            caption="../report/figure.rst",
            category="Figures",
            labels={"figure": "{figure}"},
        ),
        pdf="results/{target}/figures/{figure}.pdf",
    log:
        "results/logs/draw_figure/{target}/{figure}.log",
    benchmark:
        "results/benchmarks/draw_figure/{target}/{figure}.tsv"
    wildcard_constraints:
        figure="|".join(settings.figures),
    params:
        call=library("experiments.paper.charts:draw_figure"),
        chart=lambda wildcards: contents.chart(wildcards).function,
        arguments=lambda wildcards: contents.chart(wildcards).arguments,


use rule job as write_report with:
    input:
        unpack(contents.report_inputs),
    output:
        report="results/{target}/report.html",
        summary="results/{target}/summary.txt",
    log:
        "results/logs/write_report/{target}.log",
    benchmark:
        "results/benchmarks/write_report/{target}.tsv"
    params:
        call=library("experiments.paper.report:write_report"),
        texts=contents.texts,


use rule job as publish_results with:
    input:
        report="results/{target}/report.html",
    output:
        destination=directory("reports/{target}"),
    log:
        "results/logs/publish_results/{target}.log",
    wildcard_constraints:
        target="demo|reproduce|beyond",
    localrule: True
    params:
        call=library("experiments.publishing:publish"),
        captions=contents.captions,
