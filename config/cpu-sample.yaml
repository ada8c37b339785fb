# The scorecard's style measure on a sample, so that a small model takes minutes on a CPU.
# `rashisa score` uses this where it finds no GPU.
cluster: {require_gpu: false}
style: {scorecard: {most_contexts: 300}}
