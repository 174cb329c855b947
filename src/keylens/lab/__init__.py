"""Listening studies: from scores to stimuli and a page that runs them, and from ratings to the paper's analyses."""

from keylens.lab.analysis import analyse
from keylens.lab.designing import PRESETS, Design, design, predictions
from keylens.lab.folder import write_study
from keylens.lab.simulation import simulate
from keylens.lab.study import Study

__all__ = ["PRESETS", "Design", "Study", "analyse", "design", "predictions", "simulate", "write_study"]
