BEYOND = settings.beyond
for name in [BEYOND.test, *BEYOND.collections]:
    if name not in settings.datasets:
        sys.exit(f"Error: beyond names the data set {name}, but the config has only {', '.join(settings.datasets)}.")

BEYOND_TRAIN = settings.datasets[BEYOND.test].train
COLLECTIONS = [
    name
    for name in BEYOND.collections
    if settings.datasets[name].drawing or (DATA_FOLDER / str(settings.datasets[name].folder)).is_dir()
]
BEYOND_SETS = [BEYOND.test, *COLLECTIONS]

MODEL_FILE = "results/models/default.npz"
TALLIES = "results/hand/tallies/{dataset}.npz"
ANSWERS = "results/hand/answers.npz"
RATIOS = "results/hand/ratios.npz"

TALLY_CODE = [*FEATURE_CODE, "ink", "background"] + [
    f"hand/{name}.py" for name in ("skeleton", "normalisation", "streams", "layout", "model_file")
]
EMBEDDING_CODE = [f"hand/{name}.py" for name in ("whitening", "novelty", "embedding", "sample", "training")]
MODEL_CODE = [*EMBEDDING_CODE, "hand/calibration.py", "hand/paper.py", "hand/model.py"]

BEYOND_METHODS = {
    "proposed": "The paper's method",
    "proposed+esvm": "The paper's method with Exemplar-SVMs",
    "default": "default",
    "best": "best (relies on the pen too)",
    "best+rerank": "best+rerank (uses the other pages)",
}
BEYOND_FIGURES = {
    "robustness": ("top1", "results/beyond/tables/robustness.csv"),
    "amounts": ("top1", "results/beyond/tables/amounts.csv"),
    "tippett": ("tippett", RATIOS),
    "calibration": ("calibration", RATIOS),
}


def beyond_table(name):
    return report(
        f"results/beyond/tables/{name}.csv",
        caption="../report/beyond.rst",
        category="Beyond the paper",
        labels={"result": f"{name} table"},
    )


def beyond_status(name):
    dataset = settings.datasets[name]
    if name in BEYOND.collections and name not in COLLECTIONS:
        return "not run"
    return "synthetic" if dataset.drawing else "development" if name in COLLECTIONS else "run"


def dataset_cells(name):
    return {"dataset": name, "status": beyond_status(name)}


def accuracy_rows():
    return [
        dataset_cells(dataset)
        | {"method": method, "title": title, "language": "", "part": "", "setting": None}
        | {
            "scores": scores_file(dataset, method),
            "listing": listing_file(dataset),
            "missing": dataset not in BEYOND_SETS,
        }
        for dataset in [BEYOND.test, *BEYOND.collections]
        for method, title in BEYOND_METHODS.items()
    ]
