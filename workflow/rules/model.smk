from writerid.experiments.beyond.wiring import CLEANED, CORPUS, MODEL, STREAMS

SHIPPED_MODEL, BEST_MODEL = (MODEL.format(model=name) for name in ("default", "best"))
PAPER_MODEL = "results/default/paper.npz"


rule model:
    """The `default` model alone, as the package ships it."""
    input:
        model=SHIPPED_MODEL,


use rule job as clean_pages with:
    """A data set's handwriting, from its whole pages or from within their layouts' lines."""
    input:
        listing="results/pages/{dataset}.csv",
    output:
        cleaned=CLEANED,
    log:
        "results/logs/clean_pages/{extent}/{dataset}.log",
    wildcard_constraints:
        extent="whole|lines",
    threads: MAX_THREADS
    resources:
        mem_mb=3000,
        runtime=60,
    params:
        call=library("experiments.beyond.cleaned:clean_pages"),
        within_layouts=lambda wildcards: wildcards.extent == "lines",


use rule job as fit_streams with:
    """The streams' PCAs and UBMs."""
    input:
        cleaned=CLEANED.format(extent="whole", dataset=beyond.train),
        listing=listing_file(beyond.train),
    output:
        streams=unlisted(STREAMS),
    log:
        "results/logs/fit_streams/{folder}.log",
    threads: MAX_THREADS
    params:
        call=library("experiments.beyond.corpus:store_streams"),
        recipe=settings.beyond.recipe.model_dump(exclude={"whitening", "caution"}),
        seed=settings.seed,


use rule job as gather_corpus with:
    """The streams' statistics of a source's pages, and of altered copies."""
    input:
        streams=STREAMS,
        cleaned=CLEANED.format(extent="whole", dataset="{dataset}"),
        listing="results/pages/{dataset}.csv",
    output:
        corpus=CORPUS,
    log:
        "results/logs/gather_corpus/{dataset}.log",
    threads: MAX_THREADS
    resources:
        mem_mb=3000,
        runtime=60,
    params:
        call=library("experiments.beyond.corpus:store_corpus"),
        seed=settings.seed,


use rule job as fit_paper_model with:
    """The paper's method, as the model file carries it."""
    input:
        listing=listing_file(beyond.train),
    output:
        model=unlisted(PAPER_MODEL),
    log:
        "results/logs/fit_paper_model/{folder}.log",
    threads: MAX_THREADS
    params:
        call=library("experiments.beyond.models:fit_paper_model"),
        recipe=beyond.paper_recipe,
        seed=settings.seed,


use rule job as fit_model with:
    """The whitening and the calibration: on all the sources, or without the writers that the model will measure."""
    input:
        **beyond.material(),
        streams=STREAMS,
        paper=PAPER_MODEL,
    output:
        model=MODEL,
    log:
        "results/logs/fit_model/{model}.log",
    wildcard_constraints:
        model="|".join(map(re.escape, beyond.unseen)),
    threads: 2
    resources:
        mem_mb=6000,
        runtime=20,
    params:
        call=library("experiments.beyond.models:fit_model"),
        sources=beyond.sources,
        unseen=lambda wildcards: {k: v for k, v in beyond.unseen[wildcards.model].items() if k in beyond.sources},
        recipe=settings.beyond.recipe.model_dump(),
        population=settings.beyond.population,
        seed=settings.seed,


use rule job as fit_best with:
    """`best`, which shares the streams of `default` but knows only the first source."""
    input:
        **beyond.material(1),
        streams=STREAMS,
    output:
        model=unlisted(BEST_MODEL),
    log:
        "results/logs/fit_best/{folder}.log",
    resources:
        mem_mb=2000,
        runtime=10,
    params:
        call=library("experiments.beyond.models:fit_best"),
        sources=[beyond.sources[beyond.train]],
        recipe=settings.beyond.recipe.with_whitening(settings.beyond.best).model_dump(),
