# Three seeds for the trained models that the style and survey claims compare:
# snakemake style survey -c all --configfile config/open.yaml config/fukui.yaml config/three-seeds.yaml
run: three-seeds
style:
  seeds: [0, 1, 2]
  # These are 12 runs, so each network is half as wide as in open.yaml and gets one epoch.
  networks:
    lstm: {width: 128, epochs: 1, learning_rate: 0.003}
    rnng: {width: 128, epochs: 1, learning_rate: 0.003}
    transformer: {width: 128, epochs: 1, learning_rate: 0.003}
    cag: {width: 128, epochs: 1, learning_rate: 0.003}
  stylometry: {sentences_per_sample: [30]}  # The claims use only the largest samples.
survey:
  # The first two claims compare these four. The third averages over the representations that run.
  representations: [individual, with_id, categorical, moments]
  # No claim compares the noise levels `large` and `full`, so they are left out.
  noise: [none, small, medium]
  seeds: [0, 1, 2]
  # These are 36 runs, so each gets a third of the steps that open.yaml gives it.
  training: {steps: 400, checkpoints: 2}
