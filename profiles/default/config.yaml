cores: all
scheduler: greedy
# Outputs are renamed into place whole, so an interrupted job can simply run again.
rerun-incomplete: true
# Snakemake's own lock outlives a killed run. The Snakefile takes one from the operating system instead.
nolock: true
