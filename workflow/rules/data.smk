include: "data_helpers.smk"


rule download_archive:
    output:
        folder=directory(sources.DOWNLOADS),
    log:
        "results/logs/download_archive/{archive}.log",
    wildcard_constraints:
        archive=NAME_PATTERN,
    # A cluster's compute nodes often have no network.
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=500,
        runtime=120,
    # No hash of the code: the checksum fixes the result.
    params:
        url=lambda wildcards: settings.archives[wildcards.archive].url,
        sha256=lambda wildcards: settings.archives[wildcards.archive].sha256,
        by_hand=place_by_hand,
    script:
        "../scripts/download_archive.py"


rule draw_pages:
    output:
        folder=directory(sources.DRAWINGS),
    log:
        "results/logs/draw_pages/{dataset}.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=300,
        runtime=5,
    params:
        drawing=lambda wildcards: description_of(wildcards)["drawing"],
        writers=lambda wildcards: description_of(wildcards)["writers"],
        seed=settings.seed,
        code=code_hash("datasets/synthetic.py", "datasets/letters.py"),
    script:
        "../scripts/draw_pages.py"


rule list_pages:
    input:
        folder=folder_to_make,
    output:
        listing="results/pages/{dataset}.csv",
    log:
        "results/logs/list_pages/{dataset}.log",
    # Counts are checked before any other work starts.
    priority: 100
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=300,
        runtime=5,
    params:
        dataset=description_of,
        folder=lambda wildcards: str(source_of(wildcards.dataset).folder),
        files=lambda wildcards: source_of(wildcards.dataset).fingerprint,
        code=code_hash(*LISTING_CODE),
    script:
        "../scripts/list_pages.py"
