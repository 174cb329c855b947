from .bars import key_scores as key_scores, weights as weights
from .canvas import save as save
from .lines import curves as curves, profile as profile
from .spaces import activation as activation, confusions as confusions, torus as torus
from .tracks import keyscape as keyscape, scores as scores, timeline as timeline
