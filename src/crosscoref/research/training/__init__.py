"""The trainers of the product's parts."""
