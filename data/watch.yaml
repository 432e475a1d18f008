# Written by the stage `plan`; see dvc.yaml.
watch: []
