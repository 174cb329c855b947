"""Many files: finding them, working through them on several cores, and surviving the bad ones."""

from keylens.batch.running import Batch, Outcome, find_all

__all__ = ["Batch", "Outcome", "find_all"]
