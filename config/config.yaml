# The papers' own settings. config/README.md explains each one.
run: paper
data_dir: resources/data
cache_dir: cache
seed: 0
based_on: {}
own: {}  # for rules of your own
sources: {}  # laid over resources/sources.yaml
studies: null  # null is every study
scorecard: {models: []}

cluster:
  account: null
  cpu_partition: null
  gpu_partition: null
  gpu_type: null
  gpu_constraint: null
  require_gpu: true
  most_memory_gb: null
  most_minutes: null
  resubmissions: 3

# GPU counts are for 80 GB cards.
models:
  llm-jp-3.1-13b: {source: llm-jp/llm-jp-3.1-13b, memory_gb: 48}
  # llm-jp's chat template prints the preamble that it was tuned with only for a system message.
  llm-jp-3.1-13b-inst:
    {source: llm-jp/llm-jp-3.1-13b-instruct4, memory_gb: 48, system_message: 指示に沿って答えてください。}
  sarashina2.2-3b: {source: sbintuitions/sarashina2.2-3b}
  sarashina2.2-3b-inst: {source: sbintuitions/sarashina2.2-3b-instruct-v0.1}
  tanuki-8b-dpo: {source: weblab-GENIAC/Tanuki-8B-dpo-v1.0}
  swallow-3.1-8b: {source: tokyotech-llm/Llama-3.1-Swallow-8B-v0.5}
  swallow-3.1-8b-inst: {source: tokyotech-llm/Llama-3.1-Swallow-8B-Instruct-v0.5}
  swallow-3.3-70b: {source: tokyotech-llm/Llama-3.3-Swallow-70B-v0.4, gpus: 2, memory_gb: 160}
  swallow-3.3-70b-inst: {source: tokyotech-llm/Llama-3.3-Swallow-70B-Instruct-v0.4, gpus: 2, memory_gb: 160}
  elyza-jp-8b: {source: elyza/Llama-3-ELYZA-JP-8B}
  llama-3.1-8b: {source: meta-llama/Llama-3.1-8B}
  llama-3.1-8b-inst: {source: meta-llama/Llama-3.1-8B-Instruct}
  qwen2.5-14b: {source: Qwen/Qwen2.5-14B, memory_gb: 48}
  qwen2.5-14b-inst: {source: Qwen/Qwen2.5-14B-Instruct, memory_gb: 48}
  gpt-oss-20b: {source: openai/gpt-oss-20b, memory_gb: 64}
  gpt-oss-120b: {source: openai/gpt-oss-120b, gpus: 4, memory_gb: 256}
  llm-jp-3-13b-inst3:
    {source: llm-jp/llm-jp-3-13b-instruct3, memory_gb: 48, system_message: 指示に沿って答えてください。}
  swallow-3.1-8b-inst-v0.3: {source: tokyotech-llm/Llama-3.1-Swallow-8B-Instruct-v0.3}
  swallow-3.1-70b-inst-v0.3: {source: tokyotech-llm/Llama-3.1-Swallow-70B-Instruct-v0.3, gpus: 4, memory_gb: 160}
  qwen2.5-7b-inst: {source: Qwen/Qwen2.5-7B-Instruct}
  rinna-gpt2-medium: {source: rinna/japanese-gpt2-medium, dtype: float32, memory_gb: 8}
  bert-japanese-v3: {source: tohoku-nlp/bert-base-japanese-v3, masked: true, memory_gb: 8}
  gpt2-medium: {source: openai-community/gpt2-medium, dtype: float32, memory_gb: 8}
  # Small enough for a CPU.
  distilgpt2: {source: distilbert/distilgpt2, dtype: float32, memory_gb: 4}
  gpt2: {source: openai-community/gpt2, dtype: float32, memory_gb: 4}
  smollm2-135m-inst: {source: HuggingFaceTB/SmolLM2-135M-Instruct, dtype: float32, memory_gb: 4}
  xlm-r: {source: FacebookAI/xlm-roberta-base, masked: true, memory_gb: 6}
  mbert: {source: google-bert/bert-base-multilingual-cased, masked: true, memory_gb: 12}
  blank-qwen2: {blank: {layers: 2, width: 64, heads: 4}, memory_gb: 4}

misuse:
  corpus:
    source: jwtd
    categories: [kanji-conversion_a, kanji-conversion_b]
    most_rows: null
  classifier:
    candidates:
      - {model: llm-jp-3-13b-inst3, format: 0/1}
      - {model: elyza-jp-8b, format: 0/1}
      - {model: swallow-3.1-8b-inst-v0.3, format: 0/1}
      - {model: swallow-3.1-70b-inst-v0.3, format: 0/1}
      - {model: llm-jp-3-13b-inst3, format: label}
      - {model: elyza-jp-8b, format: label}
      - {model: swallow-3.1-8b-inst-v0.3, format: label}
      - {model: swallow-3.1-70b-inst-v0.3, format: label}
      - {model: elyza-jp-8b, format: def.+label}
      - {model: swallow-3.1-70b-inst-v0.3, format: def.+label}
    without_labels: {model: swallow-3.1-70b-inst-v0.3, format: def.+label}
    decision: {threshold: 0.5, top_share: null}
    new_tokens: 200
    shards: 16
    server: null
    endpoint: null
  labels: {source: misuse-labels, development_items: 200, audit_items: 500}
  filter: {fewest_context_characters: 10, drop_proper_nouns: true, drop_already_mentioned: true}
  questionnaire: {items: 3000, respondents: 400, questions: 90, checks: 10}
  answers:
    source: misuse-answers
    columns: {respondent: respondent, question: question, answer: answer, seconds: seconds}
    lowest_check_accuracy: 0.7
    fewest_seconds: 60
    fewest_answers: 3
  models:
    - llm-jp-3.1-13b
    - llm-jp-3.1-13b-inst
    - sarashina2.2-3b
    - sarashina2.2-3b-inst
    - tanuki-8b-dpo
    - swallow-3.1-8b
    - swallow-3.1-8b-inst
    - swallow-3.3-70b
    - swallow-3.3-70b-inst
    - elyza-jp-8b
    - llama-3.1-8b
    - llama-3.1-8b-inst
    - qwen2.5-14b
    - qwen2.5-14b-inst
    - gpt-oss-20b
    - gpt-oss-120b
  item_sets: [survey, agency, paper]
  item_tables: {agency: {origin: people}, paper: {origin: people}}
  pair_sets: {}
  contexts: [left, both]
  tuning:
    models:
      - llm-jp-3.1-13b
      - llm-jp-3.1-13b-inst
      - sarashina2.2-3b
      - sarashina2.2-3b-inst
      - tanuki-8b-dpo
      - swallow-3.1-8b
      - swallow-3.1-8b-inst
      - elyza-jp-8b
    methods: [dpo, sft_misuse, sft_correct]
    preferences: survey
    folds: 5
    seeds: [0, 1, 2]
    gpus: 1
    dtype: nf4
    # The paper gives the rank alone. The rest is ours.
    lora: {rank: 64, alpha: 64}
    beta: 0.1
    dpo: {epochs: 3, batch_examples: 32, learning_rate: 0.00005}
    sft: {epochs: 1, batch_examples: 64, learning_rate: 0.0001}

style:
  treebank: npcmj
  validation_share: 0.05
  vocabulary_size: 8000
  models: [lstm, transformer, rnng, cag]
  seeds: [0, 1, 2, 3, 4]  # With three, even the paper's own gaps would seldom decide a claim.
  networks:
    lstm: {layers: 2, width: 256, dropout: 0.3, epochs: 40, batch_sentences: 64, learning_rate: 0.001, max_gradient_norm: 5}
    rnng: {layers: 2, width: 256, dropout: 0.3, epochs: 40, batch_sentences: 64, learning_rate: 0.001, max_gradient_norm: 5}
    transformer: {layers: 3, width: 256, heads: 4, dropout: 0.1, epochs: 15, batch_sentences: 32, learning_rate: 0.001, max_gradient_norm: 5}
    cag: {layers: 3, width: 256, heads: 4, dropout: 0.1, epochs: 15, batch_sentences: 32, learning_rate: 0.001, max_gradient_norm: 5}
  sentences: 8000
  texts: {}
  reference: human
  all_pairs: false
  hub_models: []
  hub_prompt: ""
  loading_component: 4
  stylometry:
    features: [all, comma, function_words, pos_bigram, postposition_bigram]
    sentences_per_sample: [1, 30]
    trees: 500
    folds: 5
    repeats: 5
  scorecard:
    treebank: keyaki
    files: [aozora_*, bible_*, diet_*, misc_momotaro.psd, news_*, wikipedia_*]
    most_contexts: null
    trees: 200
    folds: 5

survey:
  personas: nemotron
  respondents: 10000
  income: null
  real: null
  model: qwen2.5-7b-inst
  gpus: 1
  representations: [individual, with_id, answer_probability, several, categorical, moments]
  noise: [none, small, medium, large, full]
  # The paper gives the rates and the Dirichlet parameter. The deviations are ours.
  noise_levels:
    none: {}
    small: {sample_rate: 0.8, logit_deviation: 0.25}
    medium: {sample_rate: 0.5, logit_deviation: 0.5}
    large: {sample_rate: 0.2, logit_deviation: 1}
    full: {dirichlet: 0.8}
  seeds: [0]  # as in the paper
  # The first two claims compare these runs, and one seed cannot decide a claim.
  replicated: {representations: [individual, with_id, categorical, moments], noise: [none], seeds: [1, 2]}
  training:
    steps: 12000
    batch_examples: 5
    accumulated_batches: 8
    learning_rate: 0.00003
    most_questions: 20
    lora: {rank: 8, alpha: 16}
    checkpoints: 6
  evaluation: {test_cells: 200, validation_cells: 40, samples: 50, repeats: {with_id: 25, several: 5}}
  predictions: {representation: categorical, noise: none, questions: []}
  untuned_models: []
  scorecard: {source: fukui, most_questions: null}

reading:
  corpus: bccwj-eyetrack
  format: bccwj-eyetrack
  eyelink: {file: report.txt, encoding: null, reader_column: RECORDING_SESSION_LABEL, article_column: item}
  separator: ""
  language: ja
  measures: [fpt, total]
  untuned_models: [rinna-gpt2-medium]
  more_corpora: {}
  scorecard: {corpus: bccwj-spr2, format: bccwj-spr2, measures: [self_paced], covariates: [dependents]}
  model: rinna-gpt2-medium
  tuned_measures: null
  # The paper's six, and then ours.
  conditions: [untuned, text_only, eye_track, multi_task, eye_track_random, multi_task_random,
    warm_head, direct, warm_head_shuffled, direct_shuffled]
  seeds: [0, 1, 2, 3, 4]
  folds: 10  # two test articles each
  validation_articles: 2
  language_weight: 0.5
  average_readers: true
  training: {epochs: 25, batch_articles: 8, learning_rate: 0.000001}
  direct: {epochs: 5, batch_articles: 7, learning_rates: [0.00005], kl_weights: [0.1, 1], most_perplexity_rise: 0.15}

negation:
  datasets: [jcola, jsts, jnli, jsquad_context, jsquad_question, jcommonsenseqa, bccwj]
  detectors: [rules, bert]
  further_kinds: [dialect, conjectural, prohibitive, colloquial]
  bert:
    model: bert-japanese-v3
    labels: bccwj-neg
    rule_labels: null
    folds: 10
    training: {epochs: 3, batch_sentences: 32, learning_rate: 0.00003}
    most_sentences: null
  importance:
    datasets: [jsts, jcommonsenseqa]  # jnli, jsquad_context and jsquad_question work too
    detector: bert
    sheets: negation-sheets
    endpoint: {base_url: "https://api.openai.com/v1"}
    remover: gpt-4o
    temperature: 0
    stand_ins: null
    unedited_share: 0.2
    aggregation: {variance: population, variance_limit: 1, smallest_change: 1}
    models: [swallow-3.1-8b-inst, llm-jp-3.1-13b-inst]
    contrast_sets: [jnli-neg]  # It is already labelled, so it needs no endpoint or sheets.
    most_groups: null
  contrast_sets: {}
  scorecard: {contrast_set: jnli-neg, most_groups: null}
  benchmarks:
    jcola:
      source: jcola
      files: [in_domain_train-v1.0.json, in_domain_valid-v1.0.json, out_of_domain_valid-v1.0.json]
      texts: {fields: [sentence], document: source}
    jsts:
      source: jglue
      files: [jsts-v1.1/train-v1.1.json, jsts-v1.1/valid-v1.1.json]
      texts: {fields: [sentence1, sentence2], document: yjcaptions_id, document_pattern: "^[0-9]+"}
      task: {type: similarity, files: [jsts-v1.1/train-v1.1.json]}
    jnli:
      source: jglue
      files: [jnli-v1.1/train-v1.1.json, jnli-v1.1/valid-v1.1.json]
      texts: {fields: [sentence1, sentence2], document: yjcaptions_id, document_pattern: "^[0-9]+"}
      task:
        type: classification
        choices: [entailment, contradiction, neutral]
        most_items: 300
        instructions: sentence1 が正しいとき、sentence2 は必ず正しい (1)、必ず誤り (2)、どちらとも言えない (3) のどれですか。番号で答えてください。
    jsquad_context:
      source: jglue
      files: [jsquad-v1.1/train-v1.1.json, jsquad-v1.1/valid-v1.1.json]
      texts: {layout: squad, fields: [context], split_sentences: true}
      task: {type: span, most_items: 300}
    jsquad_question:
      source: jglue
      files: [jsquad-v1.1/train-v1.1.json, jsquad-v1.1/valid-v1.1.json]
      texts: {layout: squad, fields: [question], split_sentences: true}
      task: {type: span, most_items: 300}
    jcommonsenseqa:
      source: jglue
      files: [jcommonsenseqa-v1.1/train-v1.1.json, jcommonsenseqa-v1.1/valid-v1.1.json]
      texts: {fields: [question]}
      task:
        type: choice
        choices: [choice0, choice1, choice2, choice3, choice4]
        files: [jcommonsenseqa-v1.1/train-v1.1.json]
    bccwj: {source: bccwj, texts: {layout: bccwj}, shards: 16}
    keyaki: {source: keyaki, texts: {layout: treebank}}
