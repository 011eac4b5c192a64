use rule job as page_statistics with:
    """A chunk of pages, from their files to their statistics. The descriptors are never stored."""
    input:
        listing="results/pages/{dataset}.csv",
        backgrounds=stages.backgrounds_of_batch,
    output:
        statistics="results/statistics/{dataset}/{train}/{batch}/{chunk}.npz",
    log:
        "results/logs/page_statistics/{dataset}/{train}/{batch}/{chunk}.log",
    benchmark:
        "results/benchmarks/page_statistics/{dataset}/{train}/{batch}/{chunk}.tsv"
    threads: lambda wildcards: stages.threads(stages.sampling_of_batch(wildcards))
    resources:
        mem_mb=1500,
        runtime=120,
    params:
        call=library("experiments.paper.statistics:store_statistics"),
        extractor=lambda wildcards: stages.extractor(stages.sampling_of_batch(wildcards)),
        chunks=lambda wildcards: plan.chunks(wildcards.dataset),


use rule job as export_encodings with:
    """Each page's vector, to take away. Scoring works from the statistics, which are smaller."""
    input:
        unpack(stages.encoding_inputs),
    output:
        encodings="results/encodings/{dataset}/{method}.npz",
    log:
        "results/logs/export_encodings/{dataset}/{method}.log",
    params:
        call=library("experiments.paper.scoring:export_encodings"),
        encoding=lambda wildcards: plan.methods[wildcards.method].of_encoding(),
