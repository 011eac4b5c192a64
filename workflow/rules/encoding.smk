rule page_statistics:
    """A chunk of pages, from their files to their statistics. The descriptors are never stored."""
    input:
        listing="results/pages/{dataset}.csv",
        backgrounds=backgrounds_of_batch,
    output:
        statistics="results/statistics/{dataset}/{train}/{batch}/{chunk}.npz",
    log:
        "results/logs/page_statistics/{dataset}/{train}/{batch}/{chunk}.log",
    benchmark:
        "results/benchmarks/page_statistics/{dataset}/{train}/{batch}/{chunk}.tsv"
    wildcard_constraints:
        chunk=r"\d+",
    conda:
        ENVIRONMENT
    threads: lambda wildcards: extractor_threads(sampling_of_batch(wildcards))
    resources:
        mem_mb=1500,
        runtime=120,
    params:
        extractor=lambda wildcards: extractor(sampling_of_batch(wildcards)),
        chunks=lambda wildcards: plan.chunks(wildcards.dataset),
        code=code_hash(*FEATURE_CODE, "background", "encoding/chunks.py"),
    script:
        "../scripts/page_statistics.py"


rule export_encodings:
    """Each page's vector, to take away. Scoring works from the statistics, which are smaller."""
    input:
        unpack(encoding_inputs),
    output:
        encodings="results/encodings/{dataset}/{method}.npz",
    log:
        "results/logs/export_encodings/{dataset}/{method}.log",
    wildcard_constraints:
        method=PAPER_METHOD,
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1500,
        runtime=10,
    params:
        encoding=encoding_of,
        code=code_hash(*ENCODING_CODE),
    script:
        "../scripts/export_encodings.py"
