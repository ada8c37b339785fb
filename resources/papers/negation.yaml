# Figures under `published` are the paper's, as it prints them. docs/terms.md has the headings.
citation: 湯浅令子, 吉田朝飛, 加藤芳秀 and 松原茂樹, 「否定の観点からみた日本語言語理解ベンチマークの評価」.
question: >-
  A benchmark can test negation only if it holds enough of it, and if the answers depend on it. How
  much negation does JGLUE hold, of which kinds, and how often does removing it change the label?
settings:
  datasets: [jcola, jsts, jnli, jsquad_context, jsquad_question, jcommonsenseqa, bccwj]
  detectors: [rules, bert]
  bert:
    model: tohoku-nlp/bert-base-japanese-v3
    labels: {source: bccwj-neg}
    most_sentences: null
    training: {epochs: 3, batch_sentences: 32, learning_rate: 3.0e-05}
  importance:
    detector: bert
    remover: gpt-4o
    stand_ins: null
    aggregation: {variance: population, variance_limit: 1, smallest_change: 1}
  benchmarks:
    jcola:
      source: jcola
      files: [in_domain_train-v1.0.json, in_domain_valid-v1.0.json, out_of_domain_valid-v1.0.json]
    jsts:
      source: jglue
      files: [jsts-v1.1/train-v1.1.json, jsts-v1.1/valid-v1.1.json]
    jnli:
      source: jglue
      files: [jnli-v1.1/train-v1.1.json, jnli-v1.1/valid-v1.1.json]
    jsquad_context:
      source: jglue
      files: [jsquad-v1.1/train-v1.1.json, jsquad-v1.1/valid-v1.1.json]
    jsquad_question:
      source: jglue
      files: [jsquad-v1.1/train-v1.1.json, jsquad-v1.1/valid-v1.1.json]
    jcommonsenseqa:
      source: jglue
      files: [jcommonsenseqa-v1.1/train-v1.1.json, jcommonsenseqa-v1.1/valid-v1.1.json]
    bccwj: {source: bccwj}
also_shown: [importance.datasets]
tables:
  frequency:
    title: Table 1. Negated sentences
    rows: [detector, dataset]
    values: [cues, negated, sentences, share, cues_per_1000_morphemes]
    percent: [share]
    digits: 2
    published:
      - [dataset, cues, negated, sentences, share]
      - [jcola, "785", "769", "8,469", "9.08"]
      - [jsts, "284", "281", "27,816", "1.01"]
      - [jnli, "615", "609", "45,014", "1.35"]
      - [jsquad_context, "8,860", "7,388", "49,157", "15.03"]
      - [jsquad_question, "3,032", "2,815", "68,386", "4.12"]
      - [jcommonsenseqa, "348", "341", "10,058", "3.39"]
      - [bccwj, "963,272", "827,466", "5,480,569", "15.01"]
  further_cues:
    title: Kinds of cue that the paper's tables leave out, by the rule detector
    rows: [dataset]
    columns: [kind]
    values: [cues, share]
    percent: [share]
    digits: 2
  pos:
    title: Table 2. The cues' parts of speech
    rows: [detector, dataset]
    columns: [pos]
    values: [share]
    percent: [share]
    digits: 2
    published:
      - [dataset, pos, share]
      - [jcola, 助動詞, "80.13"]
      - [jcola, 接頭辞, "2.68"]
      - [jcola, 形容詞, "16.82"]
      - [jcola, 名詞, "0.38"]
      - [jcola, その他, "0.00"]
      - [jsts, 助動詞, "67.61"]
      - [jsts, 接頭辞, "7.04"]
      - [jsts, 形容詞, "24.65"]
      - [jsts, 名詞, "0.35"]
      - [jsts, その他, "0.35"]
      - [jnli, 助動詞, "70.99"]
      - [jnli, 接頭辞, "4.38"]
      - [jnli, 形容詞, "23.99"]
      - [jnli, 名詞, "0.32"]
      - [jnli, その他, "0.32"]
      - [jsquad_context, 助動詞, "56.04"]
      - [jsquad_context, 接頭辞, "11.29"]
      - [jsquad_context, 形容詞, "30.67"]
      - [jsquad_context, 名詞, "1.53"]
      - [jsquad_context, その他, "0.47"]
      - [jsquad_question, 助動詞, "59.10"]
      - [jsquad_question, 接頭辞, "13.79"]
      - [jsquad_question, 形容詞, "25.69"]
      - [jsquad_question, 名詞, "1.29"]
      - [jsquad_question, その他, "0.13"]
      - [jcommonsenseqa, 助動詞, "60.63"]
      - [jcommonsenseqa, 接頭辞, "2.01"]
      - [jcommonsenseqa, 形容詞, "37.07"]
      - [jcommonsenseqa, 名詞, "0.29"]
      - [jcommonsenseqa, その他, "0.00"]
      - [bccwj, 助動詞, "62.19"]
      - [bccwj, 接頭辞, "4.63"]
      - [bccwj, 形容詞, "31.76"]
      - [bccwj, 名詞, "1.24"]
      - [bccwj, その他, "0.18"]
  position:
    title: Table 3. The cues' positions
    rows: [detector, dataset]
    columns: [position]
    values: [share]
    percent: [share]
    digits: 2
    published:
      - [dataset, position, share]
      - [jcola, final, "57.83"]
      - [jcola, medial, "42.17"]
      - [jsts, final, "42.25"]
      - [jsts, medial, "57.75"]
      - [jnli, final, "51.86"]
      - [jnli, medial, "48.14"]
      - [jsquad_context, final, "20.41"]
      - [jsquad_context, medial, "79.59"]
      - [jsquad_question, final, "11.31"]
      - [jsquad_question, medial, "88.69"]
      - [jcommonsenseqa, final, "7.76"]
      - [jcommonsenseqa, medial, "92.24"]
  detector:
    title: The BERT detector, cross-validated
    rows: [pos]
    values: [known, precision, recall, f1]
    percent: [precision, recall, f1]
    digits: 2
    published: [[pos, f1], [all, "94.36"]]
  removal:
    title: Table 6. Sentences after their cue was removed
    rows: [dataset]
    values: [edited, excluded, kept, unreviewed]
    published: [[dataset, edited, excluded, kept], [jsts, "87", "23", "244"], [jcommonsenseqa, "88", "41", "266"]]
  importance:
    title: Table 7. Cues whose removal or insertion changes the label
    rows: [dataset, edit, position]
    values: [n, important, unedited_changed, kappa]
    percent: [important, unedited_changed]
    digits: 2
    published:
      - [dataset, edit, position, important]
      - [jsts, removed, all, "63.37"]
      - [jcommonsenseqa, removed, all, "94.21"]
  contrast:
    title: Whether a model's answer follows the negation
    rows: [dataset, edit, model]
    values: [n, both_right, both_right_baseline, both_right_human, original_accuracy,
      answer_changed, needlessly_changed, probability_shift, commonest_answer_share, note]
    percent: [both_right, both_right_baseline, both_right_human, original_accuracy,
      answer_changed, needlessly_changed, probability_shift, commonest_answer_share]
    digits: 1
