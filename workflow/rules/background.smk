rule fit_background:
    """The PCA, and the UBM or the k-means cells."""
    input:
        sample=sample_of_background,
    output:
        background="results/backgrounds/{train}/{background}.npz",
    log:
        "results/logs/fit_background/{train}/{background}.log",
    benchmark:
        "results/benchmarks/fit_background/{train}/{background}.tsv"
    wildcard_constraints:
        background="|".join(map(re.escape, plan.backgrounds)),
    conda:
        ENVIRONMENT
    threads: MAX_THREADS
    resources:
        mem_mb=800,
        runtime=10,
    params:
        model=model_of_background,
        code=code_hash("background", "simd.py"),
    script:
        "../scripts/fit_background.py"
