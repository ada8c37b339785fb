# The scorecard with a sample of the contexts of its style measure, so that
# a small model takes minutes on a CPU.
# `rashisa score` uses this where it finds no GPU.
cluster: {require_gpu: false}
style: {scorecard: {most_contexts: 300}}
