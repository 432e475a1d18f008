# `make docs` builds the manual into site/, and `mkdocs serve` shows it.
site_name: crosscoref
site_description: Who did what and when, from a pile of news articles.
strict: true
exclude_docs: scripts/
hooks: [docs/scripts/site_hooks.py]

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: material
  font: false  # so that the site needs no network
  features: [content.code.copy, navigation.footer, navigation.sections, search.highlight]
  palette:
    - {media: "(prefers-color-scheme: light)", scheme: default, primary: white}
    - {media: "(prefers-color-scheme: dark)", scheme: slate, primary: black}
extra_css: [site.css]

markdown_extensions:
  - pymdownx.superfences
  - toc: {permalink: true}

nav:
  - Start:
      - README.md
      - At a glance: overview.md
      - tutorial.md
      - concepts.md
  - Guides:
      - guides/own-files.md
      - guides/importing.md
      - guides/brief.md
      - guides/follow-a-story.md
      - guides/correct.md
      - guides/questions.md
      - guides/report.md
      - guides/known-names.md
      - guides/python.md
      - guides/large-piles.md
  - Reference:
      - reference/commands.md
      - reference/python.md
      - reference/input.md
      - reference/answers.md
      - reference/formats.md
      - reference/collections.md
      - reference/hardware.md
      - changelog.md
  - How well it works:
      - results/articles.md
      - results/speed.md
      - results/checks.md
  - How it works:
      - how-it-works/models.md
      - how-it-works/reader.md
      - how-it-works/chronology.md
      - how-it-works/architecture.md
      - how-it-works/contributing.md
  - Research:
      - research/experiments.md
      - research/results.md
      - research/systems.md
      - research/pipeline.md
      - research/scoring.md
      - research/parquet.md
