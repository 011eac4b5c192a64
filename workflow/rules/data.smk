include: "data_helpers.smk"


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
        code=code_hash("datasets/labelling.py", "datasets/listing.py", "datasets/folders.py"),
    script:
        "../scripts/list_pages.py"
