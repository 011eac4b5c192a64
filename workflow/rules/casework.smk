from writerid import commands

CASEWORK = settings.casework.located(CALLER)


checkpoint list_due_pages:
    """The pages that the store lacks, which decide how many jobs are worth starting."""
    output:
        due="results/shares/{command}.txt",
    log:
        "results/logs/list_due_pages/{command}.log",
    conda:
        ENVIRONMENT
    threads: MAX_THREADS
    resources:
        mem_mb=1000,
        runtime=120,
    params:
        call=library("command_jobs:list_due_pages"),
        run=STARTED,  # only the store knows what is due, so every run asks it
        options=CASEWORK,
    script:
        "../scripts/call.py"


use rule job as encode_share with:
    """One job's share of those pages, into the store."""
    input:
        due="results/shares/{command}.txt",
    output:
        done=touch("results/shares/{command}/{share}"),
    log:
        "results/logs/encode_share/{command}/{share}.log",
    threads: MAX_THREADS
    resources:
        mem_mb=lambda wildcards, threads: 1000 + 700 * threads,
        runtime=240,
    params:
        call=library("command_jobs:encode_share"),
        run=STARTED,
        options=CASEWORK,


for command in [name for name in commands.MODULES if name != "demo"]:

    # It declares no outputs, since Snakemake would delete the last results before the new ones are made.
    rule:
        name:
            command
        input:
            hooks.shares_of(command, settings.casework.jobs, checkpoints.list_due_pages),
        log:
            f"results/logs/{command}.log",
        conda:
            ENVIRONMENT
        threads: MAX_THREADS
        resources:
            mem_mb=lambda wildcards, threads: max(3500, 1000 + 700 * threads),
            runtime=240,
        params:
            call=library("command_jobs:run_command"),
            command=command,
            options=CASEWORK,
            seed=settings.seed,
        script:
            "../scripts/call.py"

    # A rule that is made in a loop can't have a docstring.
    getattr(rules, command).rule.docstring = commands.help_of(command).partition("\n")[0]
