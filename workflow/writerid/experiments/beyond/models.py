"""Fitting the shipped model and `best`."""

from dataclasses import replace

from writerid.config.beyond import DefaultRecipe
from writerid.config.experiments import PaperRecipe
from writerid.experiments.beyond.corpus import load_corpus, training_pages
from writerid.experiments.paths import Params
from writerid.methods.calibration import Calibration
from writerid.methods.default.fitting import fit_embedding
from writerid.methods.default.method import DefaultMethod
from writerid.methods.method import Origin
from writerid.methods.model_file import save_model
from writerid.methods.paper import NO_NEGATIVES
from writerid.methods.training import train_model


def fit_model(listing: str, corpus: str, model: str, recipes: Params, population: str, seed: int, threads: int) -> None:
    """Without the paper's negatives, since each is a page's vector."""
    both, origin = (DefaultRecipe(**recipes["default"]), PaperRecipe(**recipes["paper"])), Origin(population)
    default, paper = train_model(*training_pages(listing), both, origin, seed, threads, load_corpus(corpus))
    save_model(model, [default, replace(paper, negatives=NO_NEGATIVES)])


def fit_best(corpus: str, model: str, recipe: Params) -> None:
    """The streams of `default` under another whitening, and no calibration."""
    (streams, gathered), best = load_corpus(corpus), DefaultRecipe(**recipe)
    save_model(model, [DefaultMethod(best, streams, fit_embedding(gathered, best), Calibration.none(), Origin(""))])
