# `plan` reads params.yaml; every other stage reads only its own file in data/plan.
# A stage lists the packages that it imports, or single files where a needless rerun would be
# costly. tests/test_architecture.py checks the lists.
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
      - src/crosscoref/experiments/own_files.py
      - src/crosscoref/experiments/plan.py
      - src/crosscoref/experiments/repository.py
      - src/crosscoref/experiments/variants.py
      - src/crosscoref/settings.py
      - stages/plan.py
    outs:
      - data/plan
      - data/watch.yaml: {cache: false, persist: true}

  fetch:
    cmd: python stages/run.py fetch
    deps:
      - data/plan/fetch.json
      - src/crosscoref/datasets/fetch.py
      - stages/fetch.py
    outs:
      - data/raw/ecbplus.zip
      - data/raw/swirl.zip

  parse:
    cmd: python stages/run.py parse
    deps:
      - data/plan/parse.json
      - data/raw/ecbplus.zip
      - data/sample/stories.txt
      - src/crosscoref/clustering/linkage.py
      - src/crosscoref/datasets
      - src/crosscoref/documents
      - src/crosscoref/stories/groups.py
      - src/crosscoref/stories/linking.py
      - stages/parse.py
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
      - src/crosscoref/clustering/linkage.py
      - src/crosscoref/datasets
      - src/crosscoref/documents
      - src/crosscoref/models/furniture
      - src/crosscoref/reading
      - src/crosscoref/stories
      - src/crosscoref/syntax/segments.py
      - src/crosscoref/training/epochs.py
      - src/crosscoref/training/major_stories.py
      - src/crosscoref/training/stories.py
      - stages/group.py
    outs:
      - data/stories
      - data/groups.parquet
      - data/reports/groups.json

  lexicon:
    cmd: python stages/run.py lexicon
    deps:
      - data/plan/lexicon.json
      - src/crosscoref/datasets
      - src/crosscoref/documents
      - src/crosscoref/lexicon
      - src/crosscoref/training/lexicon.py
      - stages/lexicon.py
    outs:
      - data/lexicon

  syntax:
    cmd: python stages/run.py syntax
    deps:
      - data/plan/syntax.json
      - data/corpus/documents.parquet
      - data/lexicon
      - src/crosscoref/datasets/store.py
      - src/crosscoref/documents/sentences.py
      - src/crosscoref/documents/types.py
      - src/crosscoref/lexicon
      - src/crosscoref/syntax
      - stages/syntax.py
    outs:
      - data/syntax.parquet

  embed_word:
    cmd: python stages/run.py embed_word
    deps:
      - data/plan/embed_word.json
      - data/syntax.parquet
      - src/crosscoref/documents/types.py
      - src/crosscoref/features
      - src/crosscoref/lexicon
      - src/crosscoref/syntax
      - stages/embed_word.py
    outs:
      - data/features/word.parquet

  embed_context:
    cmd: python stages/run.py embed_context
    deps:
      - data/plan/embed_context.json
      - data/syntax.parquet
      - src/crosscoref/documents/types.py
      - src/crosscoref/features/bert.py
      - src/crosscoref/features/elmo.py
      - src/crosscoref/features/hub.py
      - src/crosscoref/features/quantized.py
      - src/crosscoref/features/store.py
      - src/crosscoref/features/transformer.py
      - src/crosscoref/features/windows.py
      - src/crosscoref/hardware.py
      - src/crosscoref/lexicon
      - src/crosscoref/syntax/parsed.py
      - stages/embed_context.py
    outs:
      - data/features/context.parquet

  embed_sentence:
    cmd: python stages/run.py embed_sentence
    deps:
      - data/plan/embed_sentence.json
      - data/syntax.parquet
      - src/crosscoref/documents/types.py
      - src/crosscoref/features/bert.py
      - src/crosscoref/features/elmo.py
      - src/crosscoref/features/hub.py
      - src/crosscoref/features/quantized.py
      - src/crosscoref/features/store.py
      - src/crosscoref/features/transformer.py
      - src/crosscoref/features/windows.py
      - src/crosscoref/hardware.py
      - src/crosscoref/lexicon
      - src/crosscoref/syntax/parsed.py
      - stages/embed_context.py
      - stages/embed_sentence.py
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
      - src/crosscoref/datasets/store.py
      - src/crosscoref/documents/types.py
      - src/crosscoref/features
      - src/crosscoref/hardware.py
      - src/crosscoref/lexicon
      - src/crosscoref/syntax/parsed.py
      - stages/embed_document.py
    outs:
      - data/features/document.parquet
    metrics:
      - metrics/document.json: {cache: false}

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
      - src/crosscoref/chains
      - src/crosscoref/clustering
      - src/crosscoref/datasets
      - src/crosscoref/documents
      - src/crosscoref/evaluation/metrics.py
      - src/crosscoref/facts
      - src/crosscoref/features
      - src/crosscoref/hardware.py
      - src/crosscoref/inference/steps.py
      - src/crosscoref/lexicon
      - src/crosscoref/mentions
      - src/crosscoref/research/features/cached.py
      - src/crosscoref/roles
      - src/crosscoref/scorers/cattan.py
      - src/crosscoref/scorers/pair_network.py
      - src/crosscoref/syntax
      - src/crosscoref/training/cattan.py
      - src/crosscoref/training/data.py
      - src/crosscoref/training/epochs.py
      - src/crosscoref/training/selection.py
      - src/crosscoref/training/tagger.py
      - stages/detect.py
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
      - src/crosscoref/chains
      - src/crosscoref/datasets
      - src/crosscoref/documents
      - src/crosscoref/facts
      - src/crosscoref/features
      - src/crosscoref/hardware.py
      - src/crosscoref/inference/steps.py
      - src/crosscoref/lexicon
      - src/crosscoref/mentions
      - src/crosscoref/research/features/cached.py
      - src/crosscoref/roles
      - src/crosscoref/syntax
      - src/crosscoref/training/data.py
      - src/crosscoref/training/epochs.py
      - src/crosscoref/training/linker.py
      - stages/link.py
    outs:
      - data/linker
      - data/chains
      - data/reports/link.json

  propbank:
    cmd: python stages/run.py propbank
    deps:
      - data/plan/propbank.json
      - src/crosscoref/datasets/propbank.py
      - src/crosscoref/documents/sentences.py
      - src/crosscoref/documents/types.py
      - src/crosscoref/features
      - src/crosscoref/hardware.py
      - src/crosscoref/lexicon
      - src/crosscoref/roles
      - src/crosscoref/syntax
      - src/crosscoref/training/epochs.py
      - src/crosscoref/training/roles.py
      - stages/embed_context.py
      - stages/propbank.py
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
      - src/crosscoref/chains
      - src/crosscoref/datasets
      - src/crosscoref/documents
      - src/crosscoref/facts
      - src/crosscoref/features
      - src/crosscoref/hardware.py
      - src/crosscoref/inference/steps.py
      - src/crosscoref/lexicon
      - src/crosscoref/mentions
      - src/crosscoref/research/features/cached.py
      - src/crosscoref/roles
      - src/crosscoref/syntax
      - src/crosscoref/training/data.py
      - stages/srl.py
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
      - src/crosscoref/chains
      - src/crosscoref/datasets
      - src/crosscoref/documents
      - src/crosscoref/facts
      - src/crosscoref/features
      - src/crosscoref/hardware.py
      - src/crosscoref/lexicon
      - src/crosscoref/research/features/cached.py
      - src/crosscoref/syntax
      - src/crosscoref/training
      - stages/reduce.py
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
      - src/crosscoref/chains
      - src/crosscoref/clustering
      - src/crosscoref/datasets
      - src/crosscoref/documents
      - src/crosscoref/evaluation/metrics.py
      - src/crosscoref/facts
      - src/crosscoref/features
      - src/crosscoref/hardware.py
      - src/crosscoref/lexicon
      - src/crosscoref/mentions/span_scorer.py
      - src/crosscoref/research/features/cached.py
      - src/crosscoref/research/systems
      - src/crosscoref/scorers
      - src/crosscoref/syntax
      - src/crosscoref/training
      - stages/train.py
    outs:
      - data/model
      - data/reports/train.json
    plots:
      - metrics/curves: {cache: false, x: epoch}

  cluster:
    cmd: python stages/run.py cluster
    deps:
      - data/plan/cluster.json
      - data/groups.parquet
      - data/syntax.parquet
      - data/features
      - data/spans
      - data/reduced
      - data/model
      - data/lexicon
      - src/crosscoref/chains
      - src/crosscoref/clustering
      - src/crosscoref/datasets
      - src/crosscoref/documents
      - src/crosscoref/facts
      - src/crosscoref/features
      - src/crosscoref/hardware.py
      - src/crosscoref/inference/merging.py
      - src/crosscoref/lexicon
      - src/crosscoref/mentions
      - src/crosscoref/research/features/cached.py
      - src/crosscoref/research/systems
      - src/crosscoref/scorers
      - src/crosscoref/syntax
      - src/crosscoref/training/data.py
      - stages/cluster.py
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
      - src/crosscoref/datasets
      - src/crosscoref/documents
      - src/crosscoref/evaluation
      - src/crosscoref/mentions/store.py
      - stages/score.py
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
      - src/crosscoref/datasets/store.py
      - src/crosscoref/documents
      - src/crosscoref/evaluation
      - src/crosscoref/lexicon
      - src/crosscoref/mentions/store.py
      - src/crosscoref/report
      - src/crosscoref/syntax
      - stages/errors.py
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
      - data/lexicon
      - src/crosscoref/chains
      - src/crosscoref/clustering
      - src/crosscoref/datasets
      - src/crosscoref/documents
      - src/crosscoref/evaluation
      - src/crosscoref/facts
      - src/crosscoref/features
      - src/crosscoref/hardware.py
      - src/crosscoref/lexicon
      - src/crosscoref/mentions/span_scorer.py
      - src/crosscoref/research/features/cached.py
      - src/crosscoref/research/systems
      - src/crosscoref/scorers
      - src/crosscoref/syntax
      - src/crosscoref/training/data.py
      - stages/thresholds.py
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
      - data/reports/report.json
      - src/crosscoref/chains
      - src/crosscoref/clustering
      - src/crosscoref/datasets
      - src/crosscoref/documents
      - src/crosscoref/facts
      - src/crosscoref/features
      - src/crosscoref/hardware.py
      - src/crosscoref/inference
      - src/crosscoref/lexicon
      - src/crosscoref/mentions
      - src/crosscoref/research/systems
      - src/crosscoref/roles
      - src/crosscoref/scorers
      - src/crosscoref/stories
      - src/crosscoref/syntax
      - stages/export.py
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
      - metrics/report.json: {cache: false}
      - metrics/errors.json: {cache: false}
      - metrics/topics.json: {cache: false}
