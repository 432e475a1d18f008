"""The shipped models' role labellers on PropBank's dev split, beside the rules."""

from crosscoref.inference.model import SHIPPED, Model
from crosscoref.training.roles import propbank_examples, score_roles

from common import save

if __name__ == "__main__":
    for name in SHIPPED:
        model = Model(name)
        dev = propbank_examples("dev", model.encoders[0], model.manifest.encoders[0].window)
        save("roles", {name: score_roles(model.roles, list(dev))})
