# What the other rules inherit, unless they say otherwise. Each names its library function as `call`.
rule job:
    log:
        "results/logs/{job}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1500,
        runtime=30,
    script:
        "../scripts/call.py"
