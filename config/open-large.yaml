# The papers' models on public data, for a GPU cluster. Nothing here needs a corpus licence.
# The steps for people and for OpenAI's API stay, and their tables wait until those are done.
run: open-large

# The sixteen models of the misuse paper.
scorecard:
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

style: {treebank: keyaki}

reading:
  corpus: provo
  format: eyelink
  eyelink:
    {file: Provo_Corpus-Eyetracking_Data.csv, encoding: cp1252, reader_column: Participant_ID, article_column: Text_ID}
  separator: " "
  language: en
  # Provo is English, which the paper's Japanese GPT-2 does not read. This is its English twin.
  model: gpt2-medium
  untuned_models: [gpt2-medium, llama-3.1-8b, qwen2.5-14b]
  more_corpora:
    bccwj-spr2:
      format: bccwj-spr2
      measures: [self_paced]
      covariates: [dependents]
      untuned_models: [rinna-gpt2-medium, sarashina2.2-3b, llm-jp-3.1-13b, llama-3.1-8b, qwen2.5-14b]

negation:
  datasets: [jcola, jsts, jnli, jsquad_context, jsquad_question, jcommonsenseqa, keyaki]
  bert:
    labels: null
    rule_labels: {datasets: [jcola, jsts, jcommonsenseqa, keyaki], sentences: 6000}
