# Figures under `published` are the paper's, as it prints them.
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
figures:
  scatter: Figure 1. Samples on the first two principal components
  boxes: Figure 2. Scores on components 1 to 5
  loading: Figure 3. The largest loadings of one component
tables:
  accuracy:
    title: Table 2. Accuracy in percent of telling each model from people
    rows: [sentences_per_sample, model]
    columns: [features]
    values: {accuracy: Accuracy}
    percent: [accuracy]
    digits: 1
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
  networks:
    title: The networks, with their held-out loss in nats a piece
    rows: [model, seed]
    values: {parameters: Parameters, piece_loss: Pieces, joint_loss: Pieces and tree, redrawn: Redrawn}
  copies:
    title: Sentences that stand in the training data
    rows: [model]
    values: {sentences: Sentences, copied: "Copied, %"}
    percent: [copied]
    digits: 2
  telltales:
    title: What most gives each model away
    rows: [model, features, value]
    values: {importance: Importance, human_share: People's share, model_share: The model's share}
    digits: 4
  texts:
    title: Your own texts, and the lines from which markup was removed
    rows: [name]
    values: {documents: Documents, empty_documents: Empty, lines: Lines, lines_with_markup: With markup, sentences: Sentences}
