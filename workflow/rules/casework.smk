include: "casework_helpers.smk"


# `signature` stands for the settings, the code and the state of every input, whose names stay out of the wildcards.
wildcard_constraints:
    command="|".join(requests.INPUTS),
    signature="[0-9a-f]+",


rule search:
    input:
        receipt=receipt_of("search"),


rule identify:
    input:
        receipt=receipt_of("identify"),


rule verify:
    input:
        receipt=receipt_of("verify"),


rule train:
    input:
        receipt=receipt_of("train"),


rule checksum_scans:
    output:
        done=temp(touch(case_file("shares", ".checksums"))),
    log:
        case_file("logs", ".checksums.log"),
    conda:
        ENVIRONMENT
    threads: MAX_THREADS
    resources:
        mem_mb=1000,
        runtime=120,
    params:
        request=request_of,
    script:
        "../scripts/checksum_scans.py"


rule encode_scans:
    input:
        checksums=rules.checksum_scans.output.done,
    output:
        done=temp(touch(case_file("shares", ".{share,[0-9]+}"))),
    log:
        case_file("logs", ".{share}.log"),
    conda:
        ENVIRONMENT
    threads: MAX_THREADS
    resources:
        mem_mb=lambda wildcards, threads: 1000 + 700 * threads,
        runtime=240,
    params:
        request=request_of,
    script:
        "../scripts/encode_scans.py"


# Snakemake deletes a rule's outputs before it runs, so the store and the last results are not among them.
rule answer_case:
    input:
        shares=encoded_shares,
    output:
        receipt=case_file("receipts", ".json"),
    log:
        case_file("logs", ".log"),
    conda:
        ENVIRONMENT
    threads: MAX_THREADS
    resources:
        mem_mb=lambda wildcards, threads: max(3500, 1000 + 700 * threads),
        runtime=240,
    params:
        request=request_of,
    script:
        "../scripts/answer_case.py"
