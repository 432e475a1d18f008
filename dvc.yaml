# The stage `plan` reads params.yaml and the source. For every other stage it writes a file in
# data/plan, with the parameters that the stage uses and a digest of the code that it imports.
# So a stage lists only that file and its data, and reruns only when one of them changes.
vars:
  - data/watch.yaml
stages:
  # `plan` asks for this stage only while the parameters name a file of your own, such as a
  # corpus. Otherwise its list is empty, and a second `dvc repro` runs nothing.
  watch:
    foreach: ${watch}
    do:
      cmd: python stages/run.py watch
      always_changed: true
      outs:
        - data/watch/digest.json

  plan:
    cmd: python stages/run.py plan
    params:
      - params.yaml:
    deps:
      - variants.yaml
      - data/watch
      - src/crosscoref
      - stages
    outs:
      - data/plan
      - data/watch.yaml: {cache: false, persist: true}

  fetch:
    cmd: python stages/run.py fetch
    deps:
      - data/plan/fetch.json
    outs:
      - data/raw/ecbplus.zip
      - data/raw/swirl.zip

  parse:
    cmd: python stages/run.py parse
    deps:
      - data/plan/parse.json
      - data/raw/ecbplus.zip
      - data/sample/stories.txt
    outs:
      - data/corpus/documents.parquet
      - data/corpus/gold.train.parquet
      - data/corpus/gold.dev.parquet
      - data/corpus/gold.test.parquet
      - data/corpus/gold.others.parquet
      - data/reports/corpus.json

  group:
    cmd: python stages/run.py group
    deps:
      - data/plan/group.json
      - data/corpus/gold.train.parquet
      - data/corpus/gold.dev.parquet
      - data/corpus/gold.test.parquet
      - data/corpus/gold.others.parquet
    outs:
      - data/stories
      - data/groups.parquet
      - data/reports/groups.json

  lexicon:
    cmd: python stages/run.py lexicon
    deps:
      - data/plan/lexicon.json
    outs:
      - data/lexicon

  syntax:
    cmd: python stages/run.py syntax
    deps:
      - data/plan/syntax.json
      - data/corpus/documents.parquet
      - data/lexicon
    outs:
      - data/syntax.parquet

  embed_word:
    cmd: python stages/run.py embed_word
    deps:
      - data/plan/embed_word.json
      - data/syntax.parquet
    outs:
      - data/features/word.parquet

  embed_context:
    cmd: python stages/run.py embed_context
    deps:
      - data/plan/embed_context.json
      - data/syntax.parquet
    outs:
      - data/features/context.parquet

  embed_sentence:
    cmd: python stages/run.py embed_sentence
    deps:
      - data/plan/embed_sentence.json
      - data/syntax.parquet
    outs:
      - data/features/sentence.parquet

  embed_document:
    cmd: python stages/run.py embed_document
    deps:
      - data/plan/embed_document.json
      - data/corpus/documents.parquet
      - data/corpus/gold.dev.parquet
      - data/syntax.parquet
      - data/features/word.parquet
    outs:
      - data/features/document.parquet
    metrics:
      - metrics/document.json: {cache: false}

  embed_reader:
    cmd: python stages/run.py embed_reader
    deps:
      - data/plan/embed_reader.json
      - data/syntax.parquet
    outs:
      - data/reader/states.parquet

  train_reader:
    cmd: python stages/run.py train_reader
    deps:
      - data/plan/train_reader.json
      - data/corpus/gold.train.parquet
      - data/syntax.parquet
      - data/lexicon
      - data/reader/states.parquet
    outs:
      - data/reader/trained
      - data/curves/train_reader.json
      - data/reports/reader.json

  detect:
    cmd: python stages/run.py detect
    deps:
      - data/plan/detect.json
      - data/corpus/documents.parquet
      - data/corpus/gold.train.parquet
      - data/corpus/gold.dev.parquet
      - data/syntax.parquet
      - data/features/context.parquet
      - data/features/sentence.parquet
      - data/lexicon
    outs:
      - data/detector
      - data/mentions
      - data/reports/detect.json

  link:
    cmd: python stages/run.py link
    deps:
      - data/plan/link.json
      - data/corpus/documents.parquet
      - data/corpus/gold.train.parquet
      - data/syntax.parquet
      - data/features
      - data/mentions
      - data/lexicon
    outs:
      - data/linker
      - data/chains
      - data/reports/link.json

  propbank:
    cmd: python stages/run.py propbank
    deps:
      - data/plan/propbank.json
    outs:
      - data/labeller

  srl:
    cmd: python stages/run.py srl
    deps:
      - data/plan/srl.json
      - data/raw/swirl.zip
      - data/corpus/documents.parquet
      - data/syntax.parquet
      - data/features
      - data/chains
      - data/labeller
      - data/lexicon
    outs:
      - data/spans
      - data/reports/roles.json

  reduce:
    cmd: python stages/run.py reduce
    deps:
      - data/plan/reduce.json
      - data/corpus/documents.parquet
      - data/corpus/gold.train.parquet
      - data/corpus/gold.dev.parquet
      - data/syntax.parquet
      - data/features
      - data/spans
      - data/lexicon
    outs:
      - data/reduced
    metrics:
      - metrics/reduce.json: {cache: false}

  train:
    cmd: python stages/run.py train
    deps:
      - data/plan/train.json
      - data/corpus/gold.train.parquet
      - data/corpus/gold.dev.parquet
      - data/syntax.parquet
      - data/features
      - data/detector
      - data/spans
      - data/reduced
      - data/lexicon
    outs:
      - data/model
      - data/curves/train.json
      - data/reports/train.json

  tune_reader:
    cmd: python stages/run.py tune_reader
    deps:
      - data/plan/tune_reader.json
      - data/corpus/documents.parquet
      - data/corpus/gold.dev.parquet
      - data/syntax.parquet
      - data/features
      - data/spans
      - data/reduced
      - data/lexicon
      - data/model
      - data/reader/states.parquet
      - data/reader/trained
    outs:
      - data/reader/tuned
      - data/reports/tuning.json

  cluster:
    cmd: python stages/run.py cluster
    deps:
      - data/plan/cluster.json
      - data/corpus/documents.parquet
      - data/groups.parquet
      - data/syntax.parquet
      - data/features
      - data/spans
      - data/reduced
      - data/model
      - data/reader/states.parquet
      - data/reader/tuned
      - data/lexicon
    outs:
      - data/clusters.parquet

  score:
    cmd: python stages/run.py score
    deps:
      - data/plan/score.json
      - data/corpus/gold.dev.parquet
      - data/corpus/gold.test.parquet
      - data/corpus/gold.others.parquet
      - data/clusters.parquet
    outs:
      - data/output
      - data/reports/report.json
    metrics:
      - metrics/scores.json: {cache: false}

  errors:
    cmd: python stages/run.py errors
    deps:
      - data/plan/errors.json
      - data/corpus/gold.dev.parquet
      - data/groups.parquet
      - data/syntax.parquet
      - data/clusters.parquet
    outs:
      - data/errors.html
      - data/reports/errors.json
    plots:
      - metrics/plots/errors.csv:
          {cache: false, template: bar_horizontal, x: count, y: error, title: Errors on dev}

  thresholds:
    cmd: python stages/run.py thresholds
    deps:
      - data/plan/thresholds.json
      - data/corpus/gold.dev.parquet
      - data/groups.parquet
      - data/syntax.parquet
      - data/features
      - data/spans
      - data/reduced
      - data/model
      - data/reader/states.parquet
      - data/reader/tuned
      - data/lexicon
    plots:
      - metrics/plots/f1: {cache: false, x: threshold, y: conll_f1}
      - metrics/plots/precision-recall: {cache: false, x: recall, y: precision}

  export:
    cmd: python stages/run.py export
    deps:
      - data/plan/export.json
      - data/features/context.parquet
      - data/features/sentence.parquet
      - data/stories
      - data/detector
      - data/linker
      - data/labeller
      - data/model
      - data/reader/tuned
      - data/reports/report.json
    outs:
      - data/export

  publish:
    cmd: python stages/run.py publish
    deps:
      - data/reports/corpus.json
      - data/reports/groups.json
      - data/reports/detect.json
      - data/reports/link.json
      - data/reports/roles.json
      - data/reports/train.json
      - data/reports/reader.json
      - data/reports/tuning.json
      - data/curves/train.json
      - data/curves/train_reader.json
      - data/reports/report.json
      - data/reports/errors.json
      - data/output/topics.json
      - stages/publish.py
    outs:
      - metrics/corpus.json: {cache: false}
      - metrics/groups.json: {cache: false}
      - metrics/detect.json: {cache: false}
      - metrics/link.json: {cache: false}
      - metrics/roles.json: {cache: false}
      - metrics/train.json: {cache: false}
      - metrics/reader.json: {cache: false}
      - metrics/tuning.json: {cache: false}
      - metrics/report.json: {cache: false}
      - metrics/errors.json: {cache: false}
      - metrics/topics.json: {cache: false}
    plots:
      - metrics/curves: {cache: false, x: epoch}
