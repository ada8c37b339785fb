# In the project's folder: conda env create -f envs/environment.yaml
name: rashisa
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.11
  - pip
  - pip:
      - --constraint constraints.txt
      - --editable ..
