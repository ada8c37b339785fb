# Figures under `published` are the paper's, as it prints them. docs/terms.md has the headings.
citation: 松尾陽平 and 中西(大野)義典, 「認知的妥当性の高い言語モデルの文体的妥当性」.
question: >-
  Attention and syntax each make a model better at predicting how people read. Do they also make
  its writing harder to tell from people's, by the features that identify an author?
settings:
  treebank: npcmj
  sentences: 8000
  vocabulary_size: 8000
  networks:
    lstm: {layers: 2, width: 256, dropout: 0.3, epochs: 40, batch_sentences: 64, learning_rate: 0.001, max_gradient_norm: 5}
    rnng: {layers: 2, width: 256, dropout: 0.3, epochs: 40, batch_sentences: 64, learning_rate: 0.001, max_gradient_norm: 5}
    transformer: {layers: 3, width: 256, heads: 4, dropout: 0.1, epochs: 15, batch_sentences: 32, learning_rate: 0.001,
      max_gradient_norm: 5}
    cag: {layers: 3, width: 256, heads: 4, dropout: 0.1, epochs: 15, batch_sentences: 32, learning_rate: 0.001,
      max_gradient_norm: 5}
  stylometry:
    features: [all, comma, function_words, pos_bigram, postposition_bigram]
    sentences_per_sample: [1, 30]
    trees: 500
also_shown: [models, seeds, stylometry.sentences_per_sample]
figures:
  scatter:
    title: Figure 1. Samples on the first two principal components
    note: Each point is one pooled sample of sentences. Writers whose points overlap are hard to tell apart.
  boxes:
    title: Figure 2. Scores on components 1 to 5
    note: Each box holds the middle half of a writer's samples.
  loading:
    title: Figure 3. The largest loadings of one component
    note: A feature with a long bar does the most to move a sample along this component.
    terms: [features]
tables:
  accuracy:
    title: Table 2. How often each writer is told from the reference text
    rows: [sentences_per_sample, model]
    columns: [features]
    values: [accuracy]
    percent: [accuracy]
    digits: 1
    plot: {value: accuracy, only: {features: all}}
    published:
      - [model, features, accuracy]
      - [lstm, all, "100.0"]
      - [lstm, comma, "93.8"]
      - [lstm, function_words, "98.6"]
      - [lstm, pos_bigram, "100.0"]
      - [lstm, postposition_bigram, "93.8"]
      - [transformer, all, "99.4"]
      - [transformer, comma, "82.9"]
      - [transformer, function_words, "94.7"]
      - [transformer, pos_bigram, "100.0"]
      - [transformer, postposition_bigram, "99.3"]
      - [rnng, all, "100.0"]
      - [rnng, comma, "80.6"]
      - [rnng, function_words, "99.2"]
      - [rnng, pos_bigram, "100.0"]
      - [rnng, postposition_bigram, "92.7"]
      - [cag, all, "99.6"]
      - [cag, comma, "51.1"]
      - [cag, function_words, "95.2"]
      - [cag, pos_bigram, "99.3"]
      - [cag, postposition_bigram, "79.6"]
  corpus_pairs:
    title: How often each pair of corpora is told apart
    rows: [sentences_per_sample, model, against]
    columns: [features]
    values: [accuracy]
    percent: [accuracy]
    digits: 1
    plot: {value: accuracy, only: {features: all}}
  networks:
    title: The trained networks
    rows: [model, seed]
    values: [parameters, piece_loss, joint_loss, redrawn]
  copies:
    title: Generated sentences that also occur in the training data
    rows: [model]
    values: [sentences, copied]
    percent: [copied]
    digits: 2
  telltales:
    title: The features that best tell each writer from the reference text
    rows: [model, features, value]
    values: [importance, human_share, model_share]
    digits: 4
    plot: {value: importance, most_rows: 3}
  texts:
    title: Your own texts, and the lines from which markup was removed
    rows: [name]
    values: [documents, empty_documents, lines, lines_with_markup, sentences]
