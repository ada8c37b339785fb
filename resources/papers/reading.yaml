# Figures under `published` are the paper's, as it prints them.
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
figures:
  untuned: The share of the words' variance that each untuned model explains, with 95% intervals
  perplexity: ΔLogLik against perplexity
  training: Training curves
tables:
  loglik:
    title: Table 2. ΔLogLik on the first fold's test articles
    rows: [condition]
    columns: [measure]
    values: {delta_loglik: ΔLogLik, by_word_delta_loglik: With word intercepts, word_variance_explained: "Words' variance explained, %"}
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
    values:
      n: Rows
      delta_loglik: ΔLogLik
      difference: Minus untuned
      by_word_delta_loglik: With word intercepts
      control_difference: That, minus its control's
      word_variance_explained: Words' variance explained, %
      perplexity: Perplexity
      head_mse: The head's error
      mean_mse: The mean's error
    percent: [word_variance_explained]
    digits: 2
  untuned:
    title: Untuned models on whole corpora
    rows: [corpus, measure, model]
    values:
      n: Rows
      delta_loglik: ΔLogLik
      by_word_delta_loglik: With word intercepts
      word_variance_explained: Words' variance explained, %
      dropped_unfixated: Without a time
      dropped_first_words: First words
      unknown_tokens: Unknown tokens
      note: Note
    percent: [word_variance_explained]
    digits: 2
  untuned_differences:
    title: Paired differences between untuned models
    rows: [corpus, measure, model, minus]
    values:
      by_word_delta_loglik_difference: ΔLogLik with word intercepts
      word_variance_explained_difference: Words' variance explained, points
    percent: [word_variance_explained_difference]
    digits: 2
