CORPUS = "results/default/corpus.npz"
MODEL = "results/models/default.npz"


rule model:
    """The `default` model alone, as the package ships it."""
    input:
        model=MODEL,


use rule job as gather_corpus with:
    """The streams' PCAs and UBMs, and their statistics of the training pages and of altered copies."""
    input:
        listing=listing_file(beyond.train),
    output:
        corpus=CORPUS,
    log:
        "results/logs/gather_corpus.log",
    threads: MAX_THREADS
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        call=library("experiments.beyond.corpus:store_corpus"),
        recipe=settings.beyond.recipe.model_dump(exclude={"whitening"}),
        seed=settings.seed,


use rule job as fit_model with:
    """The rest of `writerid train`: the whitening, the calibration and the paper's method."""
    input:
        listing=listing_file(beyond.train),
        corpus=CORPUS,
    output:
        model=MODEL,
    log:
        "results/logs/fit_model.log",
    threads: MAX_THREADS
    resources:
        mem_mb=2500,
        runtime=10,
    params:
        call=library("experiments.beyond.models:fit_model"),
        recipes=beyond.recipes,
        population=settings.beyond.population,
        seed=settings.seed,


use rule job as fit_best with:
    """`best`, which shares the streams of `default`."""
    input:
        corpus=CORPUS,
    output:
        model="results/models/best.npz",
    log:
        "results/logs/fit_best.log",
    resources:
        mem_mb=2000,
        runtime=10,
    params:
        call=library("experiments.beyond.models:fit_best"),
        recipe=settings.beyond.recipe.with_whitening(settings.beyond.best).model_dump(),
