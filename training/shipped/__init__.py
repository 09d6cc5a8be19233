"""Building the models that ship with keybeam: python -m keybeam.training.shipped."""
