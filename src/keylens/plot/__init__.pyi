from .bars import key_scores as key_scores, weights as weights
from .canvas import save as save
from .lines import curves as curves, profile as profile
