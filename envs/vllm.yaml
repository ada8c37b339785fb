# For config/vllm.yaml, on a machine with a network:
#   conda env create --prefix envs/vllm -f envs/vllm.yaml
#   envs/vllm/bin/vllm download-kernels
# The flags in config/vllm.yaml were checked against the source of this version of vLLM.
# Neither this environment nor that config has been run.
#
# vLLM compiles kernels when it starts, so a compute node needs:
# - A C compiler, for Triton and torch.compile. This environment has gcc and g++.
# - For FlashInfer, the prebuilt kernels that the second command installs, or else ninja and
#   CUDA's nvcc (found through CUDA_HOME). With neither, vLLM warns and uses its other kernels.
# - A driver for CUDA 13, for which this version's packages are built.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.12
  - gcc
  - gxx
  - pip
  - pip:
      - vllm==0.36.0 # it brings ninja and torch 2.14.0
