# Each rule states its threads, memory and run time. Add your site's partition and account with
# `--default-resources slurm_partition=NAME slurm_account=NAME`.
executor: slurm
jobs: 100
latency-wait: 60 # for a shared file system to show a job's files
# sacct needs an accounting database, without which Snakemake would wait for ever.
slurm-status-command: squeue
slurm-init-seconds-before-status-checks: 2
seconds-between-status-checks: 2
