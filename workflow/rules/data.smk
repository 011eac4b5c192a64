rule download_archive:
    output:
        folder=directory(sources.DOWNLOADS),
    log:
        "results/logs/download_archive/{archive}.log",
    # A cluster's compute nodes often have no network.
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=500,
        runtime=120,
    params:
        url=lambda wildcards: settings.archives[wildcards.archive].url,
        sha256=lambda wildcards: settings.archives[wildcards.archive].sha256,
        by_hand=data.place_by_hand,
        notice=data.download_notice,
    script:
        "../scripts/download_archive.py"


rule download_repository:
    output:
        folder=directory(sources.CHECKOUTS),
    log:
        "results/logs/download_repository/{dataset}/{repository}.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=120,
    params:
        url=lambda wildcards: data.repository(wildcards).url,
        commit=lambda wildcards: data.repository(wildcards).commit,
        under_mib=lambda wildcards: data.description(wildcards)["under_mib"],
        by_hand=data.place_repository_by_hand,
        notice=data.download_notice,
    script:
        "../scripts/download_repository.py"


use rule job as draw_pages with:
    output:
        folder=directory(sources.DRAWINGS),
    log:
        "results/logs/draw_pages/{dataset}.log",
    localrule: True
    params:
        call=library("datasets.synthetic:draw_set"),
        drawing=lambda wildcards: data.description(wildcards)["drawing"],
        writers=lambda wildcards: data.description(wildcards)["writers"],
        seed=settings.seed,


use rule job as list_pages with:
    input:
        made=data.folder_to_make,
    output:
        listing="results/pages/{dataset}.csv",
    log:
        "results/logs/list_pages/{dataset}.log",
    # Counts are checked before any other work starts.
    priority: 100
    localrule: True
    params:
        call=library("datasets.labelling:store_listing"),
        dataset=data.description,
        folder=lambda wildcards: str(data.source(wildcards.dataset).folder),
        files=lambda wildcards: data.source(wildcards.dataset).fingerprint,
