rule study:
    """Your own tables and nothing else, from a --configfile. See docs/study.md."""
    input:
        report="results/study/report.html",


use rule job as import_vectors with:
    """Vectors from elsewhere, in the order of the data set's pages."""
    input:
        given=stages.given_file,
        listing="results/pages/{dataset}.csv",
    output:
        encodings="results/encodings/{dataset}/{method}.npz",
    log:
        "results/logs/import_vectors/{dataset}/{method}.log",
    wildcard_constraints:
        method=plan.pattern("vectors"),
    # The pages are matched before any long job starts.
    priority: 100
    params:
        call=library("experiments.study.importing:import_vectors"),


use rule job as import_scores with:
    """Scores from elsewhere, likewise."""
    input:
        given=stages.given_file,
        listing="results/pages/{dataset}.csv",
    output:
        scores="results/scores/{dataset}/{method}.npz",
    log:
        "results/logs/import_scores/{dataset}/{method}.log",
    wildcard_constraints:
        method=plan.pattern("scores"),
    priority: 100
    params:
        call=library("experiments.study.importing:import_scores"),


use rule job as typeset_table with:
    input:
        table="results/study/tables/{table}.csv",
    output:
        latex="results/study/tables/{table}.tex",
    log:
        "results/logs/typeset_table/{table}.log",
    params:
        call=library("experiments.study.latex:typeset_table"),
        texts=study.table_texts,


use rule job as draw_table with:
    input:
        table="results/study/tables/{table}.csv",
    output:
        picture="results/study/figures/{table}.png",
        pdf="results/study/figures/{table}.pdf",
    log:
        "results/logs/draw_table/{table}.log",
    params:
        call=library("experiments.study.report:draw_table"),
        methods=study.methods,


use rule job as write_study_report with:
    input:
        unpack(study.files),
    output:
        report=unlisted("results/study/report.html"),
        summary=unlisted("results/study/summary.txt"),
    log:
        "results/logs/write_study_report/{folder}.log",
    params:
        call=library("experiments.study.report:write_study_report"),
        texts=study.texts,
