use rule job as sample_descriptors with:
    """Random descriptors of a training set, for its PCA and UBM."""
    input:
        listing="results/pages/{train}.csv",
    output:
        sample="results/samples/{train}/{sampling}/seed{seed}.npy",
    log:
        "results/logs/sample_descriptors/{train}/{sampling}/seed{seed}.log",
    benchmark:
        "results/benchmarks/sample_descriptors/{train}/{sampling}/seed{seed}.tsv"
    threads: lambda wildcards: stages.threads(wildcards.sampling)
    params:
        call=library("experiments.paper.statistics:sample_descriptors"),
        extractor=lambda wildcards: stages.extractor(wildcards.sampling, wildcards.train),
        descriptors=lambda wildcards: settings.ubm.descriptors_for.get(wildcards.train, settings.ubm.descriptors),
