"""Barhom et al.'s joint model, with the thesis's extensions."""
