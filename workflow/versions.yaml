# The version of each step that is costly, or that fetches or checks a model or a file.
# Raise one only when the step's numbers change, since every user then computes it again.
# `make versions` checks and records them.
ask_survey: 1
ask_untuned: 1
check_tuning: 1
classify: 1
compute_surprisal: 2
continue_contexts: 1
detect_by_bert: 1
download: 1
fetch_model: 1
generate_sentences: 1
sample_hub_model: 1
score_contrast: 2
score_pairs: 1
score_sentences: 1
score_tuned: 1
train_bert: 2
train_network: 1
tune_on_misuse: 1
tune_on_reading: 2
tune_on_survey: 1
validate_bert: 2
