# Three seeds for the trained models that the style and survey claims compare:
# snakemake style survey -c all --configfile config/open.yaml config/fukui.yaml config/three-seeds.yaml
run: three-seeds
style: {seeds: [0, 1, 2]}
survey:
  # The first two claims compare these four. The third averages over the representations that run.
  representations: [individual, with_id, categorical, moments]
  # No claim compares the noise levels `large` and `full`, so they are left out.
  noise: [none, small, medium]
  seeds: [0, 1, 2]
  # These are 36 runs, so each gets a third of the steps that open.yaml gives it.
  training: {steps: 400, checkpoints: 2}
