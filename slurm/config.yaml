# The profile for `snakemake --profile slurm`. Account, partitions and GPU type are in the
# `cluster` section of config/config.yaml.
executor: slurm
jobs: 100
local-cores: 2  # downloads and tables run on the login node
latency-wait: 60
