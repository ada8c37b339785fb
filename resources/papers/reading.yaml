# Figures under `published` are the paper's, as it prints them. docs/terms.md has the headings.
citation: the paper that proposes cognitive fine-tuning (認知ファインチューニング) on BCCWJ-EyeTrack.
question: >-
  A model's surprisal helps to predict how long people look at a word. Does it help more after the
  model has been tuned to predict those times?
settings:
  corpus: bccwj-eyetrack
  model: rinna/japanese-gpt2-medium
  training: {epochs: 25, batch_articles: 8, learning_rate: 1.0e-06}
  language_weight: 0.5
  average_readers: true
  separator: ''
also_shown: [folds, validation_articles, seeds, conditions]
figures:
  untuned:
    title: The share of the words' variance that each untuned model explains
    note: The lines are 95% intervals.
    terms: [measure]
  perplexity:
    title: ΔLogLik against perplexity
    note: Each point is one seed. Higher means that surprisal predicts reading times better. Open markers are controls.
    terms: [delta_loglik, condition]
  training:
    title: Training curves
    note: Each line is the mean loss over seeds and folds.
tables:
  loglik:
    title: Table 2. ΔLogLik on the first fold's test articles
    rows: [condition]
    columns: [measure]
    values: [delta_loglik, by_word_delta_loglik, word_variance_explained]
    percent: [word_variance_explained]
    digits: 2
    published:
      - [condition, measure, delta_loglik]
      - [untuned, total, "13.99"]
      - [untuned, fpt, "13.62"]
      - [text_only, total, "14.26 ± 0.01"]
      - [text_only, fpt, "13.91 ± 0.01"]
      - [eye_track, total, "14.08 ± 0.20"]
      - [eye_track, fpt, "13.70 ± 0.17"]
      - [multi_task, total, "14.32 ± 0.14"]
      - [multi_task, fpt, "13.94 ± 0.12"]
      - [eye_track_random, total, "-180.06 ± 0.01"]
      - [eye_track_random, fpt, "-123.29 ± 0.04"]
      - [multi_task_random, total, "-180.03 ± 0.01"]
      - [multi_task_random, fpt, "-123.44 ± 0.02"]
  crossvalidated:
    title: All articles, each scored by the model that did not see it
    rows: [measure, condition]
    values: [n, delta_loglik, difference, by_word_delta_loglik, control_difference, word_variance_explained, perplexity, head_mse, mean_mse]
    plot: {value: by_word_delta_loglik}
    percent: [word_variance_explained]
    digits: 2
  untuned:
    title: Untuned models on whole corpora
    rows: [corpus, measure, model]
    values: [n, delta_loglik, by_word_delta_loglik, word_variance_explained, dropped_unfixated, dropped_first_words, unknown_tokens, note]
    figure: untuned
    percent: [word_variance_explained]
    digits: 2
  untuned_differences:
    title: Paired differences between untuned models
    rows: [corpus, measure, model, minus]
    values: [by_word_delta_loglik_difference, word_variance_explained_difference]
    percent: [word_variance_explained_difference]
    digits: 2
