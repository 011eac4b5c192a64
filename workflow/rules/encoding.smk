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
        extractor=lambda wildcards: stages.extractor(stages.sampling_of_batch(wildcards), wildcards.train),
        chunks=lambda wildcards: plan.chunks(wildcards.dataset),


use rule job as export_encodings with:
    """Each page's vector, to take away. Scoring works from the statistics, which are smaller."""
    input:
        unpack(stages.encoding_inputs),
    output:
        encodings="results/encodings/{dataset}/{method}.npz",
    log:
        "results/logs/export_encodings/{dataset}/{method}.log",
    wildcard_constraints:
        method=plan.pattern("statistics"),
    params:
        call=library("experiments.paper.scoring:export_encodings"),
        encoding=stages.encoding,


use rule job as encode_descriptors with:
    """The same for an encoding that asks for each page's descriptors."""
    input:
        listing="results/pages/{dataset}.csv",
        background=lambda wildcards: stages.background_file(wildcards.dataset, wildcards.method),
    output:
        encodings="results/encodings/{dataset}/{method}.npz",
    log:
        "results/logs/encode_descriptors/{dataset}/{method}.log",
    wildcard_constraints:
        method=plan.pattern("descriptors"),
    threads: lambda wildcards: stages.threads(plan.sampling(wildcards.method))
    resources:
        mem_mb=3000,
        runtime=120,
    params:
        call=library("experiments.paper.pooling:encode_descriptors"),
        extractor=lambda wildcards: stages.extractor(
            plan.sampling(wildcards.method), plan.train(wildcards.dataset, wildcards.method)
        ),
        encoding=stages.encoding,
