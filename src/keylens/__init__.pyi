from .batch import Batch as Batch, Outcome as Outcome, find_all as find_all
from .errors import ArgumentError as ArgumentError, KeylensError as KeylensError, ReadError as ReadError
from .evaluation import evaluate as evaluate
from .examples import example as example
from .features import Passage as Passage, totals as totals
from .finders import (
    Bayes as Bayes,
    Committee as Committee,
    Correlation as Correlation,
    Distance as Distance,
    Flat as Flat,
    Perceptron as Perceptron,
)
from .finding import find as find, find_each as find_each
from .formats import read as read, read_all as read_all
from .formats.profile_file import read_profile as read_profile
from .keys import KEYS as KEYS, Key as Key
from .notes import Notes as Notes
from .piece import Piece as Piece
from .profiles import Profile as Profile, published_profiles as published_profiles
from .results import Estimate as Estimate, Table as Table

__version__: str
from . import lab as lab, plot as plot, space as space
from .audio.recording import from_array as from_array
from .drawing import draw as draw
from .evaluation.tracks import evaluate_tracks as evaluate_tracks
from .explaining import explain as explain
from .finders import Network as Network, load_model as load_model
from .finders.learning import Rule as Rule
from .finders.training import Training as Training
from .formats.sources import as_piece as as_piece
from .papers import reproduce as reproduce
from .perceptrons import (
    compare as compare,
    inspect as inspect,
    train as train,
    train_on_pieces as train_on_pieces,
)
from .reporting import collection_report as collection_report, report as report
from .trackers import (
    BestPath as BestPath,
    Decay as Decay,
    NetworkTracker as NetworkTracker,
    Stream as Stream,
    Transitions as Transitions,
    Window as Window,
)
from .trackers.keyscape import keyscape as keyscape
from .tracking import track as track
from .tracks import KeyTrack as KeyTrack, Segment as Segment
from .writers import annotate as annotate, transpose as transpose
