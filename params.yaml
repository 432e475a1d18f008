# "variant or X" is the chosen variant's value, or X if it has none. A plain value, written here
# or with -S, wins over any variant's.
variant: default  # from variants.yaml; its `fast` is not the shipped model of that name
stand_ins: false  # true: use the stand-ins in variants.yaml for what cannot be fetched
seed: 1
precision: float32  # of encoders and large networks: float32, bfloat16, or int8 on a CPU

corpus:
  name: ecbplus  # ecbplus, openings, sample, or custom for the corpus at `path`
  path: data/sample  # a file or folder of JSON Lines, CorefUD, uCDCR, or CoNLL with mention JSON
  also: variant or []  # any of gum, tne, meantime and openings, whose train splits are added
  limit: 1500  # the most documents from each of those
  score_on: []  # more to score, never to train or tune on: paths, or names such as gvc-dev

syntax:
  tokens: variant or spacy  # spacy: tokenise the text afresh; corpus: keep its tokens and sentences

mentions:
  source: variant or gold  # gold or predicted
  entities: variant or tagger  # what predicts them: tagger, or parse for every name, noun and pronoun
  chains: variant or none  # none, or learned for the linker within documents

roles:
  source: variant or parser  # parser, learned, or swirl with the parser as its fallback
  sentences: 20000  # learned: the most of PropBank to train on
  types: variant or predicted  # what says that an entity is a time or a place: predicted or corpus
  heads: variant or content  # the head of "on Monday": content gives Monday; root gives on, as in Barhom et al.

groups:  # how dev and test documents are grouped; training uses the gold groups
  method: variant or predicted  # predicted, learned, kmeans, published, subtopics, topics, none or table
  similarity: 0.18  # predicted: the mean TF-IDF cosine above which groups merge
  piles: variant or false  # learned: also learn major stories, from 2,500 articles that it downloads
  k: 0  # kmeans: the number of groups, or 0 for the gold number, as Barhom et al. use
  table: data/sample/groups.tsv  # table: CSV or TSV with columns document and cluster

features:  # an encoder is a folder, or NAME@REVISION on Hugging Face; variants.yaml pins ours
  lexicon: variant or own  # own: our short word lists; open: also WordNet, PropBank's frames and lists of names
  word: variant or spacy  # none, spacy, glove, or a GloVe or word2vec text file
  context: variant or FacebookAI/roberta-base  # none, elmo, elmo:FOLDER, or a BERT-like encoder
  sentence: variant or sentence-transformers/all-mpnet-base-v2  # none, or an encoder of single sentences
  document: variant or none  # none, average, doc2vec or sbert
  sbert: sentence-transformers/all-mpnet-base-v2
  scope: variant or document  # document, or annotated to leave other sentences out of the context
  window: variant or 100  # tokens of whole sentences that `context` reads at once; 0 for one sentence
  layers: variant or [0.0, 0.25, 0.5, 0.75, 1.0]  # as shares of the encoder's depth

doc2vec:  # the thesis's Table A.5
  dm: 0
  hs: 1
  min_count: 4
  vector_size: 150
  window: 6
  epochs: 10

probes:  # the tasks that rank document vectors and reducers
  folds: 3  # the thesis: 20

reduce:
  method: variant or none  # none, pca or autoencoder
  size: 256
  scale: variant or true  # give every dimension equal variance first

autoencoder:
  hidden: 512  # the thesis: 8192
  batch_size: 64
  learning_rate: 0.001  # the thesis: 0.0001
  epochs: 15  # the thesis: 100
  patience: 3
  classifier_weight: 0.02  # the thesis: 1

scorer:
  # similarity, chain, lemma, barhom, cattan, linear, cross-encoder, network,
  # article-reader (the product's reader), or reader (the story reader, as in the variant `best`)
  kind: variant or similarity
  ensemble: variant or false  # true: average the scores of `similarity` or `reader` with the article reader's

threshold:  # on a score from 0 to 1; higher is stricter
  start: variant or 0.5  # if you set only one of start and stop, the other makes way for it
  stop: variant or 0.5
  step: 0.1
  min_rounds: 2

tagger:  # our mention detector
  hidden: 96
  batch_size: 16  # sentences
  learning_rate: 0.003
  epochs: variant or 40
  min_steps: 100  # a small corpus gets more epochs, to reach about this many steps
  folds: variant or 4  # one member each
  threshold: variant or 0.0  # the least score of a mention; 0 leaves it to dev
  word_dropout: variant or 0.4  # the share of tokens whose vectors are hidden in training

linker:
  hidden: 128
  batch_size: 8  # documents
  learning_rate: 0.002
  epochs: 5
  min_steps: 100  # as for the tagger
  eagerness: 1.7  # added to every antecedent's logit
  vetoes: [names, gender, number, quantity]  # conflicts that no chain may hold; also type

chain:  # our scorer of chains, for whole articles
  hidden: 64
  batch_size: 512
  learning_rate: 0.004
  epochs: 4
  min_steps: 300
  negatives: 0.3  # the share of negative pairs kept
  repeats: variant or 1  # how often the events of corpus.also count
  folds: 2  # its training documents get mentions and chains from models that never saw them; 1: no
  # Conflicts that no cluster may hold. The others in systems/rules/chain/rules.py are features.
  vetoes: [names, quantity, gender, measure, day, date, weekday, amount, status, speech, firms, places, opposites]
  eagerness: 0.4  # added to the logits, since a mean over clusters is below their best links
  event_eagerness: variant or 0.4  # added to those of events as well
  growth: 0.4  # as for `similarity`

similarity:  # our scorer
  hidden: 64
  batch_size: 512
  learning_rate: 0.004
  epochs: 6
  min_steps: 300  # as for the tagger
  folds: 5
  without: []  # any of context, static, words, syntax, position, learned, joint
  growth: 0.4  # after the first round, logits gain this times the log of the larger cluster's size

barhom:
  hidden: 128  # published: 4261
  batch_size: 512  # published: 16
  learning_rate: 0.001  # published: 0.0001
  epochs: 4  # published: 49
  patience: 2  # published: 7
  dropout: 0.3  # published: 0
  negatives: 0.25  # the share of negative pairs kept; published: 1
  entities_from: sieve  # singletons or sieve
  roles_context: variant or false  # add context vectors to role vectors
  roles_document: variant or false  # add document vectors to role vectors
  paraphrases: variant or none  # none, chirps, a file of Chirps's rules, or mined from train

cattan:
  hidden: 128  # published: 1024
  batch_size: 512  # published: 32
  learning_rate: 0.001  # published: 0.0001
  epochs: 5  # published: 10
  mention_epochs: 5  # published: 10
  kinds: [event, entity]
  together: false  # true: one model for both kinds, the paper's ALL
  pretrain: true
  dynamic_pruning: true
  negative_sampling: true

linear:
  epochs: 3
  ridge: 1.0

network:  # your own torch module over pairs of mentions
  module: perceptron  # a file in src/crosscoref/research/systems/network/modules
  hidden: 128
  batch_size: 512
  learning_rate: 0.001
  epochs: 10
  patience: 3  # training stops after this many epochs without a better score on dev
  negatives: 0.3  # the share of negative pairs drawn for each epoch

cross_encoder:
  name: sentence-transformers/all-MiniLM-L6-v2
  frozen: 0.0  # the share of its layers, from the lowest, that are not fine-tuned
  context: 16  # tokens on each side of a mention
  sentences: false  # true: also the rest of its sentence, with participants marked
  margin: 0.3  # pairs that `similarity` scores within this of 0.5 are read again
  fade: 0.0  # 0 learns a correction to that score; 1 learns to do without it
  pairs: 6000  # the most pairs in an epoch
  epochs: 1
  batch_size: 32
  learning_rate: 0.00005

reader:  # the story reader of `best`: `similarity`, with an encoder that is fine-tuned on whole stories
  name: FacebookAI/roberta-large
  layers: [0.62, 0.71]  # it is frozen up to the first of these shares of its depth, and cut at the second
  epochs: 4
  learning_rate: 0.0001  # ten times this for the heads
  readings: 2  # orders in which a story's documents are read, for the mean

article_reader:  # the product's reader, as in the variants `reader` and `ensemble`
  start: variant or none  # none, accurate, or a reader's folder, which then decides the next four
  encoder: FacebookAI/roberta-base  # a BERT or RoBERTa
  depth: 9  # its lowest layers that are used
  tuned: 3  # of those, the top ones that get adapters
  rank: 16  # of the adapters
  epochs: variant or 3  # an epoch reads each story of ECB+ twice, in two orders
  learning_rate: variant or 0.001
