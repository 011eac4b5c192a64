use rule job as fit_background with:
    """The PCA, and the UBM or the k-means cells."""
    input:
        sample=lambda wildcards: stages.sample_file(wildcards.train, plan.backgrounds[wildcards.background]),
    output:
        background="results/backgrounds/{train}/{background}.npz",
    log:
        "results/logs/fit_background/{train}/{background}.log",
    benchmark:
        "results/benchmarks/fit_background/{train}/{background}.tsv"
    threads: MAX_THREADS
    params:
        call=library("experiments.paper.statistics:store_background"),
        model=stages.background_settings,
