"""Train the scorer from training/labels.csv, and write the model that the package ships."""

import argparse

import msgspec

from fixmine.labels.scorer.model import MODEL_PATH
from training import references
from training.fitting import fit, rows_of


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run retrain", description=__doc__)
    references.add_options(parser)
    weights = fit(rows_of(references.examples_for(parser.parse_args())))
    MODEL_PATH.write_bytes(msgspec.json.encode(weights) + b"\n")
    print(f"Wrote {MODEL_PATH}. Check its thresholds with bench/labels.py.")


if __name__ == "__main__":
    main()
