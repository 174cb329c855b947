"""Scoring methods against known keys."""

from keylens.evaluation.pieces import evaluate
from keylens.evaluation.scoring import Answers, Evaluation

__all__ = ["Answers", "Evaluation", "evaluate"]
