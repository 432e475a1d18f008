"""Cattan et al.'s end-to-end model."""
