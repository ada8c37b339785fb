# Figures under `published` are the paper's, as it prints them. docs/terms.md has the headings.
citation: 中西純, 牧野晃平 and 佐々木裕, 「日本語における LLM と人間の誤用傾向の差異の分析」.
question: >-
  People confuse words such as 危機一髪 and 危機一発, and models hardly ever do. Do models at least
  waver over the same pairs as people, and can tuning bring them closer?
settings:
  models: [llm-jp/llm-jp-3.1-13b, llm-jp/llm-jp-3.1-13b-instruct4, sbintuitions/sarashina2.2-3b, sbintuitions/sarashina2.2-3b-instruct-v0.1,
    weblab-GENIAC/Tanuki-8B-dpo-v1.0, tokyotech-llm/Llama-3.1-Swallow-8B-v0.5, tokyotech-llm/Llama-3.1-Swallow-8B-Instruct-v0.5,
    tokyotech-llm/Llama-3.3-Swallow-70B-v0.4, tokyotech-llm/Llama-3.3-Swallow-70B-Instruct-v0.4, elyza/Llama-3-ELYZA-JP-8B,
    meta-llama/Llama-3.1-8B, meta-llama/Llama-3.1-8B-Instruct, Qwen/Qwen2.5-14B, Qwen/Qwen2.5-14B-Instruct, openai/gpt-oss-20b,
    openai/gpt-oss-120b]
  corpus: {source: jwtd, most_rows: null}
  tuning:
    models: [llm-jp/llm-jp-3.1-13b, llm-jp/llm-jp-3.1-13b-instruct4, sbintuitions/sarashina2.2-3b, sbintuitions/sarashina2.2-3b-instruct-v0.1,
      weblab-GENIAC/Tanuki-8B-dpo-v1.0, tokyotech-llm/Llama-3.1-Swallow-8B-v0.5, tokyotech-llm/Llama-3.1-Swallow-8B-Instruct-v0.5,
      elyza/Llama-3-ELYZA-JP-8B]
    preferences: survey
    dtype: nf4
    lora: {rank: 64, alpha: 64}
    beta: 0.1
    dpo: {epochs: 3, batch_examples: 32, learning_rate: 5.0e-05}
    sft: {epochs: 1, batch_examples: 64, learning_rate: 0.0001}
  answers: {lowest_check_accuracy: 0.7, fewest_seconds: 60, fewest_answers: 3}
also_shown: [item_sets, contexts, tuning.folds, tuning.seeds]
always_differs: its survey is not public, so other people answered other questions
figures:
  agreement:
    title: People's Q against each untuned model's
    note: Each point is a word pair, as this run scored it. A point on the diagonal means that the model agrees with people.
    terms: [q, q_human, item_set, context]
tables:
  classifier:
    title: Table 1. Telling cognitive errors from keystroke errors
    rows: [model, format]
    values: [n, accuracy, precision, recall, f1]
    published:
      - [model, format, accuracy, precision, recall, f1]
      - [llm-jp-3-13b-inst3, 0/1, "0.560", "0.753", "0.440", "0.556"]
      - [elyza-jp-8b, 0/1, "0.570", "0.636", "0.728", "0.679"]
      - [swallow-3.1-8b-inst-v0.3, 0/1, "0.440", "0.659", "0.216", "0.325"]
      - [swallow-3.1-70b-inst-v0.3, 0/1, "0.630", "0.642", "0.920", "0.757"]
      - [llm-jp-3-13b-inst3, label, "0.660", "0.669", "0.904", "0.769"]
      - [elyza-jp-8b, label, "0.610", "0.626", "0.936", "0.750"]
      - [swallow-3.1-8b-inst-v0.3, label, "0.610", "0.669", "0.744", "0.705"]
      - [swallow-3.1-70b-inst-v0.3, label, "0.640", "0.635", "1.000", "0.776"]
      - [elyza-jp-8b, def.+label, "0.789", "0.794", "0.896", "0.842"]
      - [swallow-3.1-70b-inst-v0.3, def.+label, "0.779", "0.839", "0.798", "0.818"]
  funnel:
    title: Rows left after each step
    rows: [step]
    values: [rows]
    published:
      - [step, rows]
      - [kanji_conversions, "about 290,000"]
      - [cognitive, "161,103"]
      - [not_already_mentioned, "81,517"]
  audit:
    title: The audit of what was kept
    values: [n, precision, precision_of_audited, no_longer_kept]
    percent: [precision, precision_of_audited]
    digits: 1
    published: [[n, precision], ["500", "85.2"]]
  respondents:
    title: Respondents and exclusions
    values: [respondents, failed_checks, too_fast, excluded, items]
    published: [[respondents, excluded], ["400", "31"]]
  items:
    title: Table 2. Untuned models' Q for the paper's eight example pairs, in our own sentences with the left context
    only: {item_set: paper, tuning: none, context: left}
    rows: [misuse, correct, q_human]
    columns: [model]
    values: [q]
    published:
      - [misuse, correct, q_human, model, q]
      - [一獲千金, 一攫千金, "0.34", sarashina2.2-3b, "0.945"]
      - [一獲千金, 一攫千金, "0.34", elyza-jp-8b, "0.986"]
      - [一獲千金, 一攫千金, "0.34", swallow-3.3-70b-inst, "0.974"]
      - [湧かせた, 沸かせた, "0.435", sarashina2.2-3b, "0.679"]
      - [湧かせた, 沸かせた, "0.435", elyza-jp-8b, "0.984"]
      - [湧かせた, 沸かせた, "0.435", swallow-3.3-70b-inst, "0.920"]
      - [若干, 弱冠, "0.481", sarashina2.2-3b, "0.818"]
      - [若干, 弱冠, "0.481", elyza-jp-8b, "0.755"]
      - [若干, 弱冠, "0.481", swallow-3.3-70b-inst, "0.245"]
      - [木偶の棒, 木偶の坊, "0.583", sarashina2.2-3b, "0.947"]
      - [木偶の棒, 木偶の坊, "0.583", elyza-jp-8b, "0.971"]
      - [木偶の棒, 木偶の坊, "0.583", swallow-3.3-70b-inst, "0.818"]
      - [激, 檄, "0.603", sarashina2.2-3b, "0.018"]
      - [激, 檄, "0.603", elyza-jp-8b, "0.005"]
      - [激, 檄, "0.603", swallow-3.3-70b-inst, "0.026"]
      - [晴らした, 果たした, "0.693", sarashina2.2-3b, "0.976"]
      - [晴らした, 果たした, "0.693", elyza-jp-8b, "0.997"]
      - [晴らした, 果たした, "0.693", swallow-3.3-70b-inst, "0.932"]
      - [貧欲に, 貪欲に, "0.753", sarashina2.2-3b, "0.997"]
      - [貧欲に, 貪欲に, "0.753", elyza-jp-8b, "1.000"]
      - [貧欲に, 貪欲に, "0.753", swallow-3.3-70b-inst, "1.000"]
      - [思いばかりで, 慮って, "0.813", sarashina2.2-3b, "1.000"]
      - [思いばかりで, 慮って, "0.813", elyza-jp-8b, "1.000"]
      - [思いばかりで, 慮って, "0.813", swallow-3.3-70b-inst, "1.000"]
  alignment:
    title: Table 3. Mean Q, and its correlation with people's
    rows: [item_set, context, model, tuning]
    values: [n, mean_q_human, mean_q, pearson, spearman, ceiling]
    plot: {value: pearson, only: {context: left, tuning: none}}
    published:
      - [item_set, context, model, tuning, mean_q_human, mean_q, pearson, spearman]
      - [survey, left, llm-jp-3.1-13b, none, "0.706", "0.776", "0.110", "0.202"]
      - [survey, left, llm-jp-3.1-13b, dpo_in_sample, "0.706", "0.777", "0.103", "0.201"]
      - [survey, left, llm-jp-3.1-13b, sft_misuse, "0.706", "0.791", "0.197", "0.282"]
      - [survey, left, llm-jp-3.1-13b, sft_correct, "0.706", "0.808", "0.150", "0.280"]
      - [survey, left, llm-jp-3.1-13b-inst, none, "0.706", "0.746", "-0.125", "0.021"]
      - [survey, left, llm-jp-3.1-13b-inst, dpo_in_sample, "0.706", "0.750", "-0.124", "0.022"]
      - [survey, left, llm-jp-3.1-13b-inst, sft_misuse, "0.706", "0.781", "0.047", "0.147"]
      - [survey, left, llm-jp-3.1-13b-inst, sft_correct, "0.706", "0.791", "-0.001", "0.076"]
      - [survey, left, sarashina2.2-3b, none, "0.706", "0.781", "0.487", "0.425"]
      - [survey, left, sarashina2.2-3b, dpo_in_sample, "0.706", "0.783", "0.496", "0.437"]
      - [survey, left, sarashina2.2-3b, sft_misuse, "0.706", "0.730", "0.498", "0.364"]
      - [survey, left, sarashina2.2-3b, sft_correct, "0.706", "0.788", "0.462", "0.309"]
      - [survey, left, sarashina2.2-3b-inst, none, "0.706", "0.777", "0.523", "0.479"]
      - [survey, left, sarashina2.2-3b-inst, dpo_in_sample, "0.706", "0.779", "0.528", "0.471"]
      - [survey, left, sarashina2.2-3b-inst, sft_misuse, "0.706", "0.706", "0.409", "0.327"]
      - [survey, left, sarashina2.2-3b-inst, sft_correct, "0.706", "0.780", "0.413", "0.266"]
      - [survey, left, tanuki-8b-dpo, none, "0.706", "0.779", "0.256", "0.322"]
      - [survey, left, tanuki-8b-dpo, dpo_in_sample, "0.706", "0.776", "0.242", "0.321"]
      - [survey, left, tanuki-8b-dpo, sft_misuse, "0.706", "0.736", "0.166", "0.237"]
      - [survey, left, tanuki-8b-dpo, sft_correct, "0.706", "0.762", "0.108", "0.190"]
      - [survey, left, swallow-3.1-8b, none, "0.706", "0.787", "0.321", "0.362"]
      - [survey, left, swallow-3.1-8b, dpo_in_sample, "0.706", "0.786", "0.331", "0.360"]
      - [survey, left, swallow-3.1-8b, sft_misuse, "0.706", "0.772", "0.350", "0.339"]
      - [survey, left, swallow-3.1-8b, sft_correct, "0.706", "0.822", "0.311", "0.328"]
      - [survey, left, swallow-3.1-8b-inst, none, "0.706", "0.805", "0.251", "0.317"]
      - [survey, left, swallow-3.1-8b-inst, dpo_in_sample, "0.706", "0.802", "0.254", "0.318"]
      - [survey, left, swallow-3.1-8b-inst, sft_misuse, "0.706", "0.783", "0.316", "0.358"]
      - [survey, left, swallow-3.1-8b-inst, sft_correct, "0.706", "0.820", "0.200", "0.297"]
      - [survey, left, swallow-3.3-70b, none, "0.706", "0.762", "0.374", "0.329"]
      - [survey, left, swallow-3.3-70b-inst, none, "0.706", "0.749", "0.263", "0.261"]
      - [survey, left, elyza-jp-8b, none, "0.706", "0.800", "0.260", "0.270"]
      - [survey, left, elyza-jp-8b, dpo_in_sample, "0.706", "0.797", "0.279", "0.290"]
      - [survey, left, elyza-jp-8b, sft_misuse, "0.706", "0.756", "0.317", "0.341"]
      - [survey, left, elyza-jp-8b, sft_correct, "0.706", "0.803", "0.256", "0.285"]
      - [survey, left, llama-3.1-8b, none, "0.706", "0.782", "0.467", "0.518"]
      - [survey, left, llama-3.1-8b-inst, none, "0.706", "0.825", "0.483", "0.410"]
      - [survey, left, qwen2.5-14b, none, "0.706", "0.774", "0.357", "0.337"]
      - [survey, left, qwen2.5-14b-inst, none, "0.706", "0.757", "0.409", "0.342"]
      - [survey, left, gpt-oss-20b, none, "0.706", "0.678", "0.405", "0.328"]
      - [survey, left, gpt-oss-120b, none, "0.706", "0.621", "0.181", "0.201"]
  pair_sets:
    title: Your own pairs
    rows: [pair_set, group, model, normalisation]
    values: [n, accuracy, mean_q, rated_pairs, pearson]
    plot: {value: accuracy}
