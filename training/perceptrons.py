"""Rebuild the shipped perceptrons: python -m training.perceptrons"""

from pathlib import Path

from keylens import Profile
from keylens.files import MODEL_FOLDER
from keylens.finders.learning import Rule
from keylens.finders.perceptron import SHIPPED_PROFILES
from keylens.finders.training import train_each


def rebuild(folder: Path) -> None:
    for training in train_each([Profile.named(name) for name in SHIPPED_PROFILES], Rule()):
        training.save(folder / f"{training.label}.json")
        print(f"{training.label}: {training.epochs} epochs")


if __name__ == "__main__":
    rebuild(MODEL_FOLDER)
