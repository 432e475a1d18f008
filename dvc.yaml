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
      - src/crosscoref/research/experiments/own_files.py
      - src/crosscoref/research/experiments/plan.py
      - src/crosscoref/research/experiments/repository.py
      - src/crosscoref/research/experiments/variants.py
      - src/crosscoref/research/settings.py
      - stages/plan.py
    outs:
      - data/plan
      - data/watch.yaml: {cache: false, persist: true}

  fetch:
    cmd: python stages/run.py fetch
    deps:
      - data/plan/fetch.json
      - src/crosscoref/research/corpora/fetch.py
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
      - src/crosscoref/research/corpora/conll.py
      - src/crosscoref/documents/records.py
      - src/crosscoref/documents/rows.py
      - src/crosscoref/answers/conll.py
      - src/crosscoref/documents/types.py
      - src/crosscoref/research/corpora
      - src/crosscoref/research/features/groups.py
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
      - src/crosscoref/research/corpora/conll.py
      - src/crosscoref/documents/dates.py
      - src/crosscoref/documents/fields.py
      - src/crosscoref/documents/records.py
      - src/crosscoref/documents/rows.py
      - src/crosscoref/documents/sentences.py
      - src/crosscoref/documents/sources.py
      - src/crosscoref/answers/conll.py
      - src/crosscoref/documents/types.py
      - src/crosscoref/reading/furniture.py
      - src/crosscoref/reading/line_features.py
      - src/crosscoref/reading/lines.py
      - src/crosscoref/reading/marking.py
      - src/crosscoref/reading/opinion.py
      - src/crosscoref/reading/syntax/segments.py
      - src/crosscoref/research/corpora
      - src/crosscoref/research/training/epochs.py
      - src/crosscoref/research/training/major_stories.py
      - src/crosscoref/research/training/stories.py
      - src/crosscoref/stories
      - src/crosscoref/models/furniture
      - stages/group.py
    outs:
      - data/stories
      - data/groups.parquet
      - data/reports/groups.json

  lexicon:
    cmd: python stages/run.py lexicon
    deps:
      - data/plan/lexicon.json
      - src/crosscoref/research/corpora/conll.py
      - src/crosscoref/documents/records.py
      - src/crosscoref/documents/rows.py
      - src/crosscoref/answers/conll.py
      - src/crosscoref/documents/types.py
      - src/crosscoref/lexicon
      - src/crosscoref/research/corpora
      - src/crosscoref/research/training/lexicon.py
      - stages/lexicon.py
    outs:
      - data/lexicon

  syntax:
    cmd: python stages/run.py syntax
    deps:
      - data/plan/syntax.json
      - data/corpus/documents.parquet
      - data/lexicon
      - src/crosscoref/documents/sentences.py
      - src/crosscoref/documents/types.py
      - src/crosscoref/lexicon
      - src/crosscoref/reading/syntax/casing.py
      - src/crosscoref/reading/syntax/parsed.py
      - src/crosscoref/reading/syntax/parser.py
      - src/crosscoref/reading/syntax/segments.py
      - src/crosscoref/reading/syntax/spacy_model.py
      - src/crosscoref/research/corpora/store.py
      - stages/syntax.py
    outs:
      - data/syntax.parquet

  embed_word:
    cmd: python stages/run.py embed_word
    deps:
      - data/plan/embed_word.json
      - data/syntax.parquet
      - src/crosscoref/documents/types.py
      - src/crosscoref/lexicon
      - src/crosscoref/reading/encoders/windows.py
      - src/crosscoref/reading/syntax/parsed.py
      - src/crosscoref/reading/syntax/spacy_model.py
      - src/crosscoref/research/features/store.py
      - src/crosscoref/research/features/words.py
      - stages/embed_word.py
    outs:
      - data/features/word.parquet

  embed_context:
    cmd: python stages/run.py embed_context
    deps:
      - data/plan/embed_context.json
      - data/syntax.parquet
      - src/crosscoref/documents/types.py
      - src/crosscoref/hardware.py
      - src/crosscoref/lexicon
      - src/crosscoref/reading/encoders
      - src/crosscoref/reading/syntax/parsed.py
      - src/crosscoref/research/features/elmo.py
      - src/crosscoref/research/features/store.py
      - stages/embed_context.py
    outs:
      - data/features/context.parquet

  embed_sentence:
    cmd: python stages/run.py embed_sentence
    deps:
      - data/plan/embed_sentence.json
      - data/syntax.parquet
      - src/crosscoref/documents/types.py
      - src/crosscoref/hardware.py
      - src/crosscoref/lexicon
      - src/crosscoref/reading/encoders
      - src/crosscoref/reading/syntax/parsed.py
      - src/crosscoref/research/features/elmo.py
      - src/crosscoref/research/features/store.py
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
      - src/crosscoref/documents/types.py
      - src/crosscoref/hardware.py
      - src/crosscoref/lexicon
      - src/crosscoref/reading/encoders/hub.py
      - src/crosscoref/reading/encoders/windows.py
      - src/crosscoref/reading/syntax/parsed.py
      - src/crosscoref/research/corpora/store.py
      - src/crosscoref/research/features/documents.py
      - src/crosscoref/research/features/probes.py
      - src/crosscoref/research/features/store.py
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
      - src/crosscoref/clustering/linkage.py
      - src/crosscoref/research/corpora/conll.py
      - src/crosscoref/documents/dates.py
      - src/crosscoref/documents/fields.py
      - src/crosscoref/documents/records.py
      - src/crosscoref/documents/rows.py
      - src/crosscoref/documents/sources.py
      - src/crosscoref/answers/conll.py
      - src/crosscoref/documents/types.py
      - src/crosscoref/hardware.py
      - src/crosscoref/lexicon
      - src/crosscoref/reading/encoders/windows.py
      - src/crosscoref/reading/names.py
      - src/crosscoref/reading/roles
      - src/crosscoref/reading/syntax
      - src/crosscoref/reading/times.py
      - src/crosscoref/research/corpora
      - src/crosscoref/research/evaluation/metrics.py
      - src/crosscoref/research/features/article.py
      - src/crosscoref/research/features/blocks.py
      - src/crosscoref/research/features/cached.py
      - src/crosscoref/research/features/store.py
      - src/crosscoref/research/systems/cattan
      - src/crosscoref/research/systems/detector
      - src/crosscoref/research/systems/joint.py
      - src/crosscoref/research/systems/pair_network.py
      - src/crosscoref/research/systems/rules
      - src/crosscoref/research/training/data.py
      - src/crosscoref/research/training/epochs.py
      - src/crosscoref/research/training/selection.py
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
      - src/crosscoref/research/corpora/conll.py
      - src/crosscoref/documents/dates.py
      - src/crosscoref/documents/fields.py
      - src/crosscoref/documents/records.py
      - src/crosscoref/documents/rows.py
      - src/crosscoref/documents/sources.py
      - src/crosscoref/answers/conll.py
      - src/crosscoref/documents/types.py
      - src/crosscoref/hardware.py
      - src/crosscoref/lexicon
      - src/crosscoref/reading/encoders/windows.py
      - src/crosscoref/reading/names.py
      - src/crosscoref/reading/roles
      - src/crosscoref/reading/syntax
      - src/crosscoref/reading/times.py
      - src/crosscoref/research/corpora
      - src/crosscoref/research/features/article.py
      - src/crosscoref/research/features/blocks.py
      - src/crosscoref/research/features/cached.py
      - src/crosscoref/research/features/store.py
      - src/crosscoref/research/systems/detector
      - src/crosscoref/research/systems/rules
      - src/crosscoref/research/training/data.py
      - src/crosscoref/research/training/epochs.py
      - stages/link.py
    outs:
      - data/linker
      - data/chains
      - data/reports/link.json

  propbank:
    cmd: python stages/run.py propbank
    deps:
      - data/plan/propbank.json
      - src/crosscoref/documents/sentences.py
      - src/crosscoref/documents/types.py
      - src/crosscoref/hardware.py
      - src/crosscoref/lexicon
      - src/crosscoref/reading/encoders
      - src/crosscoref/reading/roles
      - src/crosscoref/reading/syntax
      - src/crosscoref/research/corpora/propbank.py
      - src/crosscoref/research/features/article.py
      - src/crosscoref/research/features/elmo.py
      - src/crosscoref/research/features/store.py
      - src/crosscoref/research/training/epochs.py
      - src/crosscoref/research/training/roles.py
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
      - src/crosscoref/research/corpora/conll.py
      - src/crosscoref/documents/dates.py
      - src/crosscoref/documents/fields.py
      - src/crosscoref/documents/records.py
      - src/crosscoref/documents/rows.py
      - src/crosscoref/documents/sources.py
      - src/crosscoref/answers/conll.py
      - src/crosscoref/documents/types.py
      - src/crosscoref/hardware.py
      - src/crosscoref/lexicon
      - src/crosscoref/reading/encoders/windows.py
      - src/crosscoref/reading/names.py
      - src/crosscoref/reading/roles
      - src/crosscoref/reading/syntax
      - src/crosscoref/reading/times.py
      - src/crosscoref/research/corpora
      - src/crosscoref/research/features/article.py
      - src/crosscoref/research/features/blocks.py
      - src/crosscoref/research/features/cached.py
      - src/crosscoref/research/features/store.py
      - src/crosscoref/research/features/swirl.py
      - src/crosscoref/research/systems/detector/candidates.py
      - src/crosscoref/research/systems/detector/tagger.py
      - src/crosscoref/research/systems/rules
      - src/crosscoref/research/training/data.py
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
      - src/crosscoref/research/corpora/conll.py
      - src/crosscoref/documents/dates.py
      - src/crosscoref/documents/fields.py
      - src/crosscoref/documents/records.py
      - src/crosscoref/documents/rows.py
      - src/crosscoref/documents/sources.py
      - src/crosscoref/answers/conll.py
      - src/crosscoref/documents/types.py
      - src/crosscoref/hardware.py
      - src/crosscoref/lexicon
      - src/crosscoref/reading/encoders/windows.py
      - src/crosscoref/reading/names.py
      - src/crosscoref/reading/syntax
      - src/crosscoref/research/corpora
      - src/crosscoref/research/features
      - src/crosscoref/research/systems/rules/facts
      - src/crosscoref/research/systems/rules/linker/grammar.py
      - src/crosscoref/research/systems/rules/linker/inputs.py
      - src/crosscoref/research/systems/rules/linker/stated.py
      - src/crosscoref/research/training/data.py
      - src/crosscoref/research/training/epochs.py
      - src/crosscoref/research/training/reduce.py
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
      - src/crosscoref/clustering
      - src/crosscoref/research/corpora/conll.py
      - src/crosscoref/documents/dates.py
      - src/crosscoref/documents/fields.py
      - src/crosscoref/documents/records.py
      - src/crosscoref/documents/rows.py
      - src/crosscoref/documents/sources.py
      - src/crosscoref/answers/conll.py
      - src/crosscoref/documents/types.py
      - src/crosscoref/hardware.py
      - src/crosscoref/lexicon
      - src/crosscoref/linking/clusters.py
      - src/crosscoref/reading/encoders
      - src/crosscoref/reading/names.py
      - src/crosscoref/reading/syntax
      - src/crosscoref/reading/table.py
      - src/crosscoref/reading/times.py
      - src/crosscoref/research/corpora
      - src/crosscoref/research/evaluation/metrics.py
      - src/crosscoref/research/features/article.py
      - src/crosscoref/research/features/blocks.py
      - src/crosscoref/research/features/cached.py
      - src/crosscoref/research/features/paraphrases.py
      - src/crosscoref/research/features/store.py
      - src/crosscoref/research/systems
      - src/crosscoref/research/training/data.py
      - src/crosscoref/research/training/epochs.py
      - src/crosscoref/research/training/pair_scoring.py
      - src/crosscoref/research/training/paraphrases.py
      - src/crosscoref/research/training/selection.py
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
      - src/crosscoref/clustering
      - src/crosscoref/research/corpora/conll.py
      - src/crosscoref/documents/dates.py
      - src/crosscoref/documents/fields.py
      - src/crosscoref/documents/records.py
      - src/crosscoref/documents/rows.py
      - src/crosscoref/documents/sources.py
      - src/crosscoref/answers/conll.py
      - src/crosscoref/documents/types.py
      - src/crosscoref/hardware.py
      - src/crosscoref/lexicon
      - src/crosscoref/linking/clusters.py
      - src/crosscoref/reading/encoders
      - src/crosscoref/reading/names.py
      - src/crosscoref/reading/syntax
      - src/crosscoref/reading/table.py
      - src/crosscoref/reading/times.py
      - src/crosscoref/research/corpora
      - src/crosscoref/research/features/article.py
      - src/crosscoref/research/features/blocks.py
      - src/crosscoref/research/features/cached.py
      - src/crosscoref/research/features/paraphrases.py
      - src/crosscoref/research/features/store.py
      - src/crosscoref/research/systems
      - src/crosscoref/research/training/data.py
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
      - src/crosscoref/research/corpora/conll.py
      - src/crosscoref/documents/types.py
      - src/crosscoref/research/corpora/splits.py
      - src/crosscoref/research/corpora/store.py
      - src/crosscoref/research/evaluation/conll_topics.py
      - src/crosscoref/research/evaluation/metrics.py
      - src/crosscoref/research/evaluation/protocol.py
      - src/crosscoref/research/systems/detector/store.py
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
      - src/crosscoref/answers/report/page.py
      - src/crosscoref/research/corpora/conll.py
      - src/crosscoref/documents/outputs.py
      - src/crosscoref/documents/records.py
      - src/crosscoref/documents/tabulate.py
      - src/crosscoref/documents/types.py
      - src/crosscoref/lexicon
      - src/crosscoref/reading/syntax/parsed.py
      - src/crosscoref/reading/syntax/spans.py
      - src/crosscoref/research/corpora/store.py
      - src/crosscoref/research/evaluation/error_analysis.py
      - src/crosscoref/research/evaluation/error_page.py
      - src/crosscoref/research/evaluation/metrics.py
      - src/crosscoref/research/evaluation/protocol.py
      - src/crosscoref/research/systems/detector/store.py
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
      - src/crosscoref/clustering
      - src/crosscoref/research/corpora/conll.py
      - src/crosscoref/documents/dates.py
      - src/crosscoref/documents/fields.py
      - src/crosscoref/documents/records.py
      - src/crosscoref/documents/rows.py
      - src/crosscoref/documents/sources.py
      - src/crosscoref/answers/conll.py
      - src/crosscoref/documents/types.py
      - src/crosscoref/hardware.py
      - src/crosscoref/lexicon
      - src/crosscoref/linking/clusters.py
      - src/crosscoref/reading/encoders
      - src/crosscoref/reading/names.py
      - src/crosscoref/reading/syntax
      - src/crosscoref/reading/table.py
      - src/crosscoref/reading/times.py
      - src/crosscoref/research/corpora
      - src/crosscoref/research/evaluation/metrics.py
      - src/crosscoref/research/evaluation/protocol.py
      - src/crosscoref/research/features/article.py
      - src/crosscoref/research/features/blocks.py
      - src/crosscoref/research/features/cached.py
      - src/crosscoref/research/features/paraphrases.py
      - src/crosscoref/research/features/store.py
      - src/crosscoref/research/systems
      - src/crosscoref/research/training/data.py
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
      - src/crosscoref/clustering/buckets.py
      - src/crosscoref/clustering/linkage.py
      - src/crosscoref/research/corpora/conll.py
      - src/crosscoref/documents/dates.py
      - src/crosscoref/documents/fields.py
      - src/crosscoref/documents/records.py
      - src/crosscoref/documents/rows.py
      - src/crosscoref/documents/sentences.py
      - src/crosscoref/documents/sources.py
      - src/crosscoref/answers/conll.py
      - src/crosscoref/documents/types.py
      - src/crosscoref/hardware.py
      - src/crosscoref/lexicon
      - src/crosscoref/linking/clusters.py
      - src/crosscoref/linking/chances.py
      - src/crosscoref/linking/pairs.py
      - src/crosscoref/linking/system.py
      - src/crosscoref/reading
      - src/crosscoref/research/corpora
      - src/crosscoref/research/experiments/export.py
      - src/crosscoref/research/features/article.py
      - src/crosscoref/research/features/blocks.py
      - src/crosscoref/research/features/paraphrases.py
      - src/crosscoref/research/features/words.py
      - src/crosscoref/research/systems
      - src/crosscoref/resolve/model.py
      - src/crosscoref/stories/features.py
      - src/crosscoref/stories/linking.py
      - src/crosscoref/stories/model.py
      - src/crosscoref/stories/terms.py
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
