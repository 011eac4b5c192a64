from writerid.config.experiments import Stages


def stage_benchmarks(dataset):
    method = "proposed+esvm"
    train = plan.train(dataset, method)

    def benchmarks(rule, *files):
        return [f"results/benchmarks/{rule}/{Path(*Path(file).parts[2:]).with_suffix('.tsv')}" for file in files]

    background = background_file(dataset, method)
    return {
        "Sampling descriptors": benchmarks("sample_descriptors", sample_file(train, method)),
        "PCA and UBM": benchmarks("fit_background", background),
        "Training pages to statistics": benchmarks("page_statistics", *statistics_files(train, train, method)),
        "Test pages to statistics": benchmarks("page_statistics", *statistics_files(dataset, train, method)),
        "Validating C": benchmarks("validate_complexity", validation_file(dataset, method)),
        "Encoding and Exemplar-SVMs": benchmarks("score_pages", scores_file(dataset, method)),
    }


def drawing(wildcards):
    """A figure's function in the library's report package, its input files and its arguments."""
    target, name = wildcards.target, wildcards.figure
    table = f"results/{target}/tables/{settings.figures[name].table}.csv"
    if name == "figure1":
        return "illustrations.adaptation", [], [settings.relevance]
    if name == "figure2":
        background = background_file(plan.lead(target), "proposed")
        return "illustrations.stages", [background], [background, extractor("contour"), settings.relevance]
    if name == "figure4":
        listings = {settings.datasets[each].title: listing_file(each) for each in plan.pictured(target)}
        return "illustrations.sample_lines", list(listings.values()), [listings]
    if name == "figure7":
        stages = stage_benchmarks(plan.lead(target))
        return "charts.stage_times", sum(stages.values(), []), [plan.lead(target), stages]
    if name == "poster_verification":
        rows = [row for row in table_rows(target, name) if not row["missing"]]
        return "charts.verification", files_of(rows), [rows]
    chart = {"headline": "headline", "figure5": "relevance", "figure6": "negatives", "poster_soft": "soft_criterion"}
    return f"charts.{chart[name]}", [table], [table]


def report_inputs(wildcards):
    target = wildcards.target
    with plain_errors():
        lead = plan.lead(target)
    return {
        "tables": [f"results/{target}/tables/{table}.csv" for table in plan.tables(target)],
        "figures": [f"results/{target}/figures/{figure}.png" for figure in plan.figures(target)],
        "claims": [] if target == "headline" else [f"results/{target}/tables/claims.csv"],
        "scores": scores_file(lead, "proposed+esvm"),
        "validation": validation_file(lead, "proposed+esvm"),
        "listing": listing_file(lead),
    }


def captions(wildcards):
    texts = {"__all__": {"title", "caption"}}
    return settings.model_dump(include={"tables": texts, "figures": texts})


def shown_settings(wildcards):
    keys = {*Stages.model_fields, "seed", "backend", "enabled", "samplings", "ubm", "exemplars"}
    return settings.model_dump(include=keys)
