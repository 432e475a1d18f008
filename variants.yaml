# Each variant lists its differences from params.yaml, or from the variant that it is `like`.
# A value that a variant sets must read "variant or ..." in params.yaml.
variants:
  default:
  fast:  # `default` on MiniLM; not the shipped model `fast`
    features.context: sentence-transformers/all-MiniLM-L6-v2
    features.sentence: none
    features.window: 0
  best:  # `default` with the story reader
    scorer.kind: reader
  default-predicted:
    mentions.source: predicted
    tagger.threshold: 0.15  # low, since `similarity` drops the mentions that no link supports
  fast-predicted:
    like: fast
    mentions.source: predicted
    tagger.threshold: 0.15
  news:  # the baseline for whole articles: rules on frozen encoders
    corpus.also: [gum, tne, meantime]
    groups.method: learned
    groups.piles: true
    mentions.source: predicted
    mentions.entities: parse
    mentions.chains: learned
    roles.source: learned
    scorer.kind: chain
    features.lexicon: open
    features.sentence: sentence-transformers/all-MiniLM-L6-v2
    features.window: 150
    features.layers: [0.0, 0.25, 0.5, 0.75]
    tagger.folds: 1
    tagger.epochs: 12
    tagger.word_dropout: 0.0
    chain.repeats: 2  # MEANTIME has two stories, and ECB+ fifty
  news-fast:  # the same on MiniLM; it ships as the model `fast`
    like: news
    features.context: sentence-transformers/all-MiniLM-L6-v2
    features.sentence: none
    features.layers: [0.0, 0.33, 0.67, 1.0]
    chain.repeats: 1
    chain.event_eagerness: 0.7
  cross-encoder:
    scorer.kind: cross-encoder

  reader:  # the product's reader, trained on the corpus alone
    scorer.kind: article-reader
    features.word: none
    features.context: none
    features.sentence: none
  reader-predicted:  # the features of `default` serve only its detector
    scorer.kind: article-reader
    mentions.source: predicted
  reader-openings:  # uses more data: it starts as the shipped model `accurate`
    like: reader
    article_reader.start: accurate
    article_reader.epochs: 2
    article_reader.learning_rate: 0.0004
  ensemble:
    like: best
    scorer.ensemble: true
  ensemble-predicted:
    like: default-predicted
    scorer.ensemble: true
  ensemble-openings:  # uses more data, as `reader-openings` does
    like: ensemble
    article_reader.start: accurate
    article_reader.epochs: 2
    article_reader.learning_rate: 0.0004

  lemma:
    scorer.kind: lemma
    roles.heads: root
    syntax.tokens: corpus
    features.word: none
    features.context: none
    features.sentence: none
  linear:
    like: lemma
    scorer.kind: linear
    roles.heads: content
    features.word: spacy

  original:  # the thesis's model 0
    scorer.kind: barhom
    syntax.tokens: corpus
    roles.types: corpus
    features.word: glove
    features.context: elmo
    features.sentence: none
    features.scope: annotated
    features.window: 0
    features.layers: [0.0, 0.5, 1.0]
  thresholds:  # 1
    like: original
    threshold.start: 0.9
  doc-glove:  # 2.A
    like: original
    features.document: average
  doc-doc2vec:  # 2.B
    like: original
    features.document: doc2vec
  doc-sbert:  # 2.C
    like: original
    features.document: sbert
  roles-context:  # 3.A
    like: original
    barhom.roles_context: true
  roles-sbert:  # 3.B
    like: doc-sbert
    barhom.roles_document: true
  pca:  # 4.A
    like: roles-context
    reduce.method: pca
    reduce.scale: false
  pca-sbert:  # 4.B
    like: roles-sbert
    barhom.roles_context: true
    reduce.method: pca
    reduce.scale: false
  autoencoder:  # 4.C
    like: roles-context
    reduce.method: autoencoder
  autoencoder-sbert:  # the empty cell of the thesis's grid
    like: roles-sbert
    barhom.roles_context: true
    reduce.method: autoencoder
  paraphrase:  # Meged et al.
    like: original
    barhom.paraphrases: chirps

  cattan:
    scorer.kind: cattan
    syntax.tokens: corpus
    features.word: none
    features.context: FacebookAI/roberta-large
    features.sentence: none
    features.scope: annotated
    features.window: 400
    features.layers: [1.0]
  cattan-predicted:
    like: cattan
    mentions.source: predicted

# What `stand_ins: true` and `--stand-ins` use in place of models that cannot be fetched.
stand_ins:
  features.word:
    glove: spacy
  features.context:
    elmo: FacebookAI/roberta-large
  barhom.paraphrases:
    chirps: mined

# The commit at which an encoder is read, unless a parameter gives its own as NAME@REVISION.
revisions:
  FacebookAI/roberta-base: e2da8e2f811d1448a5b465c236feacd80ffbac7b
  FacebookAI/roberta-large: 722cf37b1afa9454edce342e7895e588b6ff1d59
  sentence-transformers/all-MiniLM-L6-v2: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
  sentence-transformers/all-mpnet-base-v2: e8c3b32edf5434bc2275fc9bab85f82640a19130
