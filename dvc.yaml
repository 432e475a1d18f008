# `plan` reads params.yaml; every other stage reads only its own file in data/plan.
# A stage lists the packages that it imports, or single files where a needless rerun would be
# costly. tests/test_architecture.py checks the lists.
stages:
  plan:
    cmd: PYTHONPATH=src python stages/plan.py
    params:
      - params.yaml:
    deps:
      - src/crosscoref/experiments/variants.py
      - src/crosscoref/experiments/plan.py
      - src/crosscoref/settings.py
      - stages/common.py
      - stages/plan.py
    outs:
      - data/plan

  fetch:
    cmd: PYTHONPATH=src python stages/fetch.py
    deps:
      - data/plan/fetch.json
      - src/crosscoref/datasets/fetch.py
      - stages/common.py
      - stages/fetch.py
    outs:
      - data/raw/ecbplus.zip
      - data/raw/swirl.zip

  parse:
    cmd: PYTHONPATH=src python stages/parse.py
    deps:
      - data/plan/parse.json
      - data/raw/ecbplus.zip
      - data/sample/stories.txt
      - "${corpus.path}"
      - src/crosscoref/files.py
      - src/crosscoref/stories/groups.py
      - src/crosscoref/clustering/linkage.py
      - src/crosscoref/datasets/detokenize.py
      - src/crosscoref/datasets/ecbplus.py
      - src/crosscoref/datasets/fetch.py
      - src/crosscoref/datasets/labelled.py
      - src/crosscoref/documents/records.py
      - src/crosscoref/documents/rows.py
      - src/crosscoref/datasets/statistics.py
      - src/crosscoref/datasets/store.py
      - src/crosscoref/documents/tokens.py
      - src/crosscoref/documents/types.py
      - src/crosscoref/documents/conll.py
      - src/crosscoref/tables.py
      - stages/common.py
      - stages/parse.py
    outs:
      - data/corpus/documents.parquet
      - data/corpus
      - data/reports/corpus.json

  group:
    cmd: PYTHONPATH=src python stages/group.py
    deps:
      - data/plan/group.json
      - data/corpus/gold.dev.parquet
      - data/corpus/gold.test.parquet
      - "${groups.table}"
      - src/crosscoref/stories/groups.py
      - src/crosscoref/clustering/linkage.py
      - src/crosscoref/documents/records.py
      - src/crosscoref/documents/rows.py
      - src/crosscoref/datasets/store.py
      - src/crosscoref/documents/types.py
      - src/crosscoref/tables.py
      - stages/common.py
      - stages/group.py
    outs:
      - data/groups.parquet
      - data/reports/groups.json

  syntax:
    cmd: PYTHONPATH=src python stages/syntax.py
    deps:
      - data/plan/syntax.json
      - data/corpus/documents.parquet
      - src/crosscoref/datasets/store.py
      - src/crosscoref/documents/types.py
      - src/crosscoref/syntax/parsed.py
      - src/crosscoref/syntax/parser.py
      - src/crosscoref/syntax/segments.py
      - src/crosscoref/syntax/spacy_model.py
      - src/crosscoref/tables.py
      - stages/common.py
      - stages/syntax.py
    outs:
      - data/syntax.parquet

  embed_word:
    cmd: PYTHONPATH=src python stages/embed_word.py
    deps:
      - data/plan/embed_word.json
      - data/syntax.parquet
      - src/crosscoref/documents/types.py
      - src/crosscoref/features/store.py
      - src/crosscoref/features/windows.py
      - src/crosscoref/features/words.py
      - src/crosscoref/syntax/parsed.py
      - src/crosscoref/syntax/spacy_model.py
      - src/crosscoref/tables.py
      - stages/common.py
      - stages/embed_word.py
    outs:
      - data/features/word.parquet

  embed_context:
    cmd: PYTHONPATH=src python stages/embed_context.py context
    deps:
      - data/plan/embed_context.json
      - data/syntax.parquet
      - src/crosscoref/documents/types.py
      - src/crosscoref/features/elmo.py
      - src/crosscoref/features/store.py
      - src/crosscoref/features/quantized.py
      - src/crosscoref/features/transformer.py
      - src/crosscoref/features/windows.py
      - src/crosscoref/hardware.py
      - src/crosscoref/syntax/parsed.py
      - src/crosscoref/tables.py
      - stages/common.py
      - stages/embed_context.py
    outs:
      - data/features/context.parquet

  embed_sentence:
    cmd: PYTHONPATH=src python stages/embed_context.py sentence
    deps:
      - data/plan/embed_sentence.json
      - data/syntax.parquet
      - src/crosscoref/documents/types.py
      - src/crosscoref/features/elmo.py
      - src/crosscoref/features/store.py
      - src/crosscoref/features/quantized.py
      - src/crosscoref/features/transformer.py
      - src/crosscoref/features/windows.py
      - src/crosscoref/hardware.py
      - src/crosscoref/syntax/parsed.py
      - src/crosscoref/tables.py
      - stages/common.py
      - stages/embed_context.py
    outs:
      - data/features/sentence.parquet

  embed_document:
    cmd: PYTHONPATH=src python stages/embed_document.py
    deps:
      - data/plan/embed_document.json
      - data/corpus/documents.parquet
      - data/corpus/gold.dev.parquet
      - data/syntax.parquet
      - data/features/word.parquet
      - src/crosscoref/datasets/store.py
      - src/crosscoref/documents/types.py
      - src/crosscoref/features/documents.py
      - src/crosscoref/features/probes.py
      - src/crosscoref/features/store.py
      - src/crosscoref/features/quantized.py
      - src/crosscoref/features/transformer.py
      - src/crosscoref/features/windows.py
      - src/crosscoref/hardware.py
      - src/crosscoref/syntax/parsed.py
      - src/crosscoref/tables.py
      - stages/common.py
      - stages/embed_document.py
    outs:
      - data/features/document.parquet
    metrics:
      - metrics/document.json: {cache: false}

  detect:
    cmd: PYTHONPATH=src python stages/detect.py
    deps:
      - data/plan/detect.json
      - data/corpus/documents.parquet
      - data/corpus/gold.train.parquet
      - data/corpus/gold.dev.parquet
      - data/syntax.parquet
      - data/features/context.parquet
      - data/features/sentence.parquet
      - src/crosscoref/features/article.py
      - src/crosscoref/clustering/joint.py
      - src/crosscoref/clustering/linkage.py
      - src/crosscoref/datasets/store.py
      - src/crosscoref/documents/types.py
      - src/crosscoref/evaluation/metrics.py
      - src/crosscoref/features/blocks.py
      - src/crosscoref/features/store.py
      - src/crosscoref/features/windows.py
      - src/crosscoref/hardware.py
      - src/crosscoref/mentions
      - src/crosscoref/scorers/base.py
      - src/crosscoref/scorers/cattan.py
      - src/crosscoref/scorers/pair_network.py
      - src/crosscoref/syntax/parsed.py
      - src/crosscoref/syntax/spans.py
      - src/crosscoref/tables.py
      - src/crosscoref/training/cattan.py
      - src/crosscoref/training/data.py
      - src/crosscoref/training/epochs.py
      - src/crosscoref/training/selection.py
      - src/crosscoref/training/tagger.py
      - src/crosscoref/weights.py
      - stages/common.py
      - stages/detect.py
      - stages/inputs.py
    outs:
      - data/detector
      - data/mentions
      - data/reports/detect.json

  srl:
    cmd: PYTHONPATH=src python stages/srl.py
    deps:
      - data/plan/srl.json
      - data/raw/swirl.zip
      - data/syntax.parquet
      - data/mentions
      - src/crosscoref/datasets/fetch.py
      - src/crosscoref/documents/types.py
      - src/crosscoref/mentions/store.py
      - src/crosscoref/syntax/parsed.py
      - src/crosscoref/roles/rules.py
      - src/crosscoref/syntax/spans.py
      - src/crosscoref/roles/swirl.py
      - src/crosscoref/tables.py
      - stages/common.py
      - stages/srl.py
    outs:
      - data/spans
      - data/reports/roles.json

  reduce:
    cmd: PYTHONPATH=src python stages/reduce.py
    deps:
      - data/plan/reduce.json
      - data/corpus/documents.parquet
      - data/corpus/gold.train.parquet
      - data/corpus/gold.dev.parquet
      - data/syntax.parquet
      - data/features
      - data/spans
      - src/crosscoref/features/article.py
      - src/crosscoref/datasets/store.py
      - src/crosscoref/documents/types.py
      - src/crosscoref/features/blocks.py
      - src/crosscoref/features/probes.py
      - src/crosscoref/features/reducers.py
      - src/crosscoref/features/store.py
      - src/crosscoref/features/windows.py
      - src/crosscoref/hardware.py
      - src/crosscoref/syntax/parsed.py
      - src/crosscoref/syntax/spans.py
      - src/crosscoref/tables.py
      - src/crosscoref/training/data.py
      - src/crosscoref/training/epochs.py
      - src/crosscoref/training/reduce.py
      - src/crosscoref/weights.py
      - stages/common.py
      - stages/inputs.py
      - stages/reduce.py
    outs:
      - data/reduced
    metrics:
      - metrics/reduce.json: {cache: false}

  train:
    cmd: PYTHONPATH=src python stages/train.py
    deps:
      - data/plan/train.json
      - data/corpus/gold.train.parquet
      - data/corpus/gold.dev.parquet
      - data/syntax.parquet
      - data/features
      - data/detector
      - data/spans
      - data/reduced
      - src/crosscoref/features/article.py
      - src/crosscoref/clustering/joint.py
      - src/crosscoref/clustering/linkage.py
      - src/crosscoref/chains/sieve.py
      - src/crosscoref/datasets/store.py
      - src/crosscoref/documents/types.py
      - src/crosscoref/evaluation/metrics.py
      - src/crosscoref/features/blocks.py
      - src/crosscoref/features/store.py
      - src/crosscoref/features/quantized.py
      - src/crosscoref/features/transformer.py
      - src/crosscoref/features/windows.py
      - src/crosscoref/hardware.py
      - src/crosscoref/mentions/span_scorer.py
      - src/crosscoref/scorers
      - src/crosscoref/syntax/parsed.py
      - src/crosscoref/syntax/spans.py
      - src/crosscoref/tables.py
      - src/crosscoref/training/barhom.py
      - src/crosscoref/training/cattan.py
      - src/crosscoref/training/cross_encoder.py
      - src/crosscoref/training/data.py
      - src/crosscoref/training/epochs.py
      - src/crosscoref/training/linear.py
      - src/crosscoref/training/selection.py
      - src/crosscoref/training/similarity.py
      - src/crosscoref/weights.py
      - stages/common.py
      - stages/inputs.py
      - stages/train.py
    outs:
      - data/model
      - data/reports/train.json
    plots:
      - metrics/curves: {cache: false, x: epoch}

  cluster:
    cmd: PYTHONPATH=src python stages/cluster.py
    deps:
      - data/plan/cluster.json
      - data/groups.parquet
      - data/syntax.parquet
      - data/features
      - data/spans
      - data/reduced
      - data/model
      - src/crosscoref/features/article.py
      - src/crosscoref/clustering/joint.py
      - src/crosscoref/clustering/linkage.py
      - src/crosscoref/chains/sieve.py
      - src/crosscoref/datasets/store.py
      - src/crosscoref/documents/types.py
      - src/crosscoref/features/blocks.py
      - src/crosscoref/features/store.py
      - src/crosscoref/features/quantized.py
      - src/crosscoref/features/transformer.py
      - src/crosscoref/features/windows.py
      - src/crosscoref/hardware.py
      - src/crosscoref/mentions/span_scorer.py
      - src/crosscoref/mentions/store.py
      - src/crosscoref/scorers
      - src/crosscoref/syntax/parsed.py
      - src/crosscoref/syntax/spans.py
      - src/crosscoref/tables.py
      - src/crosscoref/training/data.py
      - src/crosscoref/weights.py
      - stages/cluster.py
      - stages/common.py
      - stages/inputs.py
    outs:
      - data/clusters.parquet

  score:
    cmd: PYTHONPATH=src python stages/score.py
    deps:
      - data/plan/score.json
      - data/corpus/gold.dev.parquet
      - data/corpus/gold.test.parquet
      - data/clusters.parquet
      - src/crosscoref/datasets/store.py
      - src/crosscoref/documents/types.py
      - src/crosscoref/documents/conll.py
      - src/crosscoref/evaluation/metrics.py
      - src/crosscoref/evaluation/protocol.py
      - src/crosscoref/mentions/store.py
      - src/crosscoref/tables.py
      - stages/common.py
      - stages/score.py
    outs:
      - data/output
      - data/reports/report.json
    metrics:
      - metrics/scores.json: {cache: false}

  errors:
    cmd: PYTHONPATH=src python stages/errors.py
    deps:
      - data/plan/errors.json
      - data/corpus/gold.dev.parquet
      - data/groups.parquet
      - data/syntax.parquet
      - data/clusters.parquet
      - src/crosscoref/report/style.css
      - src/crosscoref/datasets/store.py
      - src/crosscoref/documents/types.py
      - src/crosscoref/documents/conll.py
      - src/crosscoref/evaluation/error_analysis.py
      - src/crosscoref/evaluation/metrics.py
      - src/crosscoref/evaluation/protocol.py
      - src/crosscoref/mentions/store.py
      - src/crosscoref/report/errors.js
      - src/crosscoref/report/errors.py
      - src/crosscoref/report/page.py
      - src/crosscoref/syntax/parsed.py
      - src/crosscoref/syntax/spans.py
      - src/crosscoref/tables.py
      - stages/common.py
      - stages/errors.py
    outs:
      - data/errors.html
      - data/reports/errors.json

  export:
    cmd: PYTHONPATH=src python stages/export.py
    deps:
      - data/plan/export.json
      - data/features/context.parquet
      - data/features/sentence.parquet
      - data/detector
      - data/model
      - data/reports/report.json
      - src/crosscoref/features/article.py
      - src/crosscoref/clustering/linkage.py
      - src/crosscoref/clustering/joint.py
      - src/crosscoref/chains/sieve.py
      - src/crosscoref/documents/types.py
      - src/crosscoref/features/quantized.py
      - src/crosscoref/features/transformer.py
      - src/crosscoref/features/windows.py
      - src/crosscoref/hardware.py
      - src/crosscoref/mentions/tagger.py
      - src/crosscoref/inference/export.py
      - src/crosscoref/inference/model.py
      - src/crosscoref/scorers/base.py
      - src/crosscoref/scorers/similarity
      - src/crosscoref/syntax/parsed.py
      - src/crosscoref/syntax/spans.py
      - src/crosscoref/tables.py
      - src/crosscoref/weights.py
      - stages/common.py
      - stages/export.py
    outs:
      - data/export

  publish:
    cmd: PYTHONPATH=src python stages/publish.py
    deps:
      - data/reports/corpus.json
      - data/reports/groups.json
      - data/reports/detect.json
      - data/reports/roles.json
      - data/reports/train.json
      - data/reports/report.json
      - data/reports/errors.json
      - data/output/topics.json
      - stages/common.py
      - stages/publish.py
    outs:
      - metrics/corpus.json: {cache: false}
      - metrics/groups.json: {cache: false}
      - metrics/detect.json: {cache: false}
      - metrics/roles.json: {cache: false}
      - metrics/train.json: {cache: false}
      - metrics/report.json: {cache: false}
      - metrics/errors.json: {cache: false}
      - metrics/topics.json: {cache: false}
