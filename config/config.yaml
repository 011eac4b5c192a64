# Override any key with `--config KEY=VALUE` or `--configfile FILE`.

# A folder of data sets that are already on disk. Without it, they download to data/.
data: null

# Seeds the descriptor sample, the UBM's start, the validation split and the bootstrap.
seed: 0
