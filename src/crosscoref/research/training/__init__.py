"""The shared epoch loop, and the trainers of the product's parts."""
