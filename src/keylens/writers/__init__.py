"""Writing results back into copies of the user's files. Writers edit the original bytes."""

from keylens.writers.annotating import annotate
from keylens.writers.transposing import Transposed, transpose

__all__ = ["Transposed", "annotate", "transpose"]
