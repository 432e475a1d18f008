"""Developments: what happened in a story, read from the text and dates of its articles.

`finding` runs the steps in a row: `statements`, `story`, `dating`, `signals`, `ranker`, `choosing`
and `display`. `developments` stores, reads and selects the result, `sections` arranges it, and
`matching` keeps its ids as a story grows.
"""
