# For config/vllm.yaml: conda env create --prefix envs/vllm -f envs/vllm.yaml
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.12
  - pip
  - pip:
      - vllm
