"""The networks that `network.module` can name. Each file here has a class `Network`.

`Network(dim, hidden)` is a torch module. Its `forward(left, right)` takes the vectors of two
mentions, each [n_pairs, dim], and gives the logit that they corefer, [n_pairs]. It may have a
static method `mention_vectors(story, kind)`, to use in place of the one in `model.py`.
"""
