# Snakemake applies this to every run in this folder.
keep-going: true  # one study's failure does not stop the others
rerun-incomplete: true
