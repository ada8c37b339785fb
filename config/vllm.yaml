# Generate the misuse study's classifications with vLLM: snakemake --profile slurm --configfile config/vllm.yaml
# It needs an environment of its own, since it pins another torch. See envs/vllm.yaml.
# These flags were checked against the source of vLLM 0.36.0. They have not been run.
misuse:
  classifier:
    server:
      command: [envs/vllm/bin/vllm, serve, "{model}", --host, "{host}", --port, "{port}",
        --tensor-parallel-size, "{gpus}", --enable-prefix-caching, --max-model-len, "8192",
        --generation-config, vllm]
