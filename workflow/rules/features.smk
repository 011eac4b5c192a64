rule sample_descriptors:
    """Random descriptors of a training set, for its PCA and UBM."""
    input:
        listing="results/pages/{train}.csv",
    output:
        sample="results/samples/{train}/{sampling}/seed{seed}.npy",
    log:
        "results/logs/sample_descriptors/{train}/{sampling}/seed{seed}.log",
    benchmark:
        "results/benchmarks/sample_descriptors/{train}/{sampling}/seed{seed}.tsv"
    wildcard_constraints:
        seed=r"\d+",
    conda:
        ENVIRONMENT
    threads: lambda wildcards: extractor_threads(wildcards.sampling)
    resources:
        mem_mb=1500,
        runtime=30,
    params:
        extractor=lambda wildcards: extractor(wildcards.sampling),
        descriptors=lambda wildcards: settings.ubm.descriptors_for.get(wildcards.train, settings.ubm.descriptors),
        code=code_hash(*FEATURE_CODE),
    script:
        "../scripts/sample_descriptors.py"
