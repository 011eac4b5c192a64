from dataclasses import asdict
from importlib.util import find_spec

from writerid.config.plan import Plan

with plain_errors():
    # Under --sdm conda, the jobs have cyvlfeat even if this process doesn't.
    has_cyvlfeat = bool(find_spec("cyvlfeat") or workflow.deployment_settings.deployment_method)
    plan = Plan(settings, DATA_FOLDER, has_cyvlfeat)

PAPER_METHOD = "|".join(map(re.escape, plan.methods))
PAPER_TARGET = "demo|headline|reproduce"
MAX_THREADS = 8  # beyond this, the Python between the kernels is the limit
FEATURE_CODE = ("pages/images.py", "datasets/cropping.py", "ink/otsu.py", "features", "simd.py")
ENCODING_CODE = [f"encoding/{name}.py" for name in ("adaptation", "encodings", "normalisations", "stored")]
SCORING_CODE = [f"scoring/{name}.py" for name in ("cosine", "exemplar", "scorers")]
METRIC_CODE = [f"evaluation/{name}.py" for name in ("retrieval", "verification", "bootstrap", "scored")]


def listing_file(dataset):
    return f"results/pages/{dataset}.csv"


def scores_file(dataset, method):
    return f"results/scores/{dataset}/{method}.npz"


def sample_file(train, method):
    return f"results/samples/{train}/{plan.methods[method].sampling}/seed{plan.seed(method)}.npy"


def validation_file(dataset, method):
    return "results/validation/{}/{}.csv".format(*plan.validation(dataset, method))


def background_file(dataset, method):
    with plain_errors():
        return f"results/backgrounds/{plan.train(dataset, method)}/{plan.background(method)}.npz"


def statistics_files(dataset, train, method):
    batch = plan.batch(dataset, train, method)
    return [f"results/statistics/{dataset}/{train}/{batch}/{chunk}.npz" for chunk in range(plan.chunks(dataset))]


def extractor(sampling):
    return settings.samplings[sampling].model_dump() | {"backend": settings.backend}


def extractor_threads(sampling):
    # cyvlfeat holds the interpreter's lock.
    return 1 if settings.backend == "vlfeat" or settings.samplings[sampling].kind == "keypoint" else MAX_THREADS


def sample_of_background(wildcards):
    return sample_file(wildcards.train, plan.backgrounds[wildcards.background])


def model_of_background(wildcards):
    method = plan.backgrounds[wildcards.background]
    keys = {"root", "projection", "dimensions", "dictionary", "components", "variance_floor"}
    choices = plan.methods[method].model_dump(include=keys)
    return choices | {"iterations": settings.ubm.iterations, "seed": plan.seed(method)}


def backgrounds_of_batch(wildcards):
    names = plan.batch_backgrounds(wildcards.dataset, wildcards.train, wildcards.batch)
    return [f"results/backgrounds/{wildcards.train}/{name}.npz" for name in names]


def sampling_of_batch(wildcards):
    first = plan.batch_backgrounds(wildcards.dataset, wildcards.train, wildcards.batch)[0]
    return plan.methods[plan.backgrounds[first]].sampling


def encoding_of(wildcards):
    return plan.methods[wildcards.method].model_dump(include={"encoding", "normalisation", "relevance"})


def encoding_inputs(wildcards):
    dataset, method = wildcards.dataset, wildcards.method
    return {
        "background": background_file(dataset, method),
        "statistics": statistics_files(dataset, plan.train(dataset, method), method),
    }


def exemplar_inputs(wildcards):
    dataset, method = wildcards.dataset, wildcards.method
    if plan.methods[method].scorer == "cosine":
        return {}
    train = plan.train(dataset, method)
    return {
        "negatives": [
            file for each in plan.negatives(dataset, method) for file in statistics_files(each, train, method)
        ],
        "validation": [validation_file(dataset, method)],
    }


def validation_inputs(wildcards):
    train, method = wildcards.train, wildcards.method
    held_out = [each.validation for each in settings.datasets.values() if each.train == train and each.validation][:1]
    return {
        "background": f"results/backgrounds/{train}/{plan.background(method)}.npz",
        "statistics": statistics_files(train, train, method),
        "listing": listing_file(train),
        "validation": [file for each in held_out for file in statistics_files(each, train, method)],
        "validation_listing": [listing_file(each) for each in held_out],
    }


def status_of(row):
    dataset = settings.datasets[row.dataset]
    return "not run" if row.missing else "synthetic" if dataset.drawing else "subset" if dataset.subset else "run"


def table_rows(target, table):
    return [
        asdict(row)
        | {
            "status": status_of(row),
            "scores": scores_file(row.dataset, row.method),
            "listing": listing_file(row.dataset),
        }
        for row in plan.rows(target, table)
    ]


def files_of(rows):
    return sorted({row[key] for row in rows if not row["missing"] for key in ("scores", "listing")})


def claims_of(wildcards):
    return [
        claim.model_dump()
        | {
            "listing": listing_file(claim.dataset),
            "scores": [scores_file(claim.dataset, method) for method in (claim.first, claim.second) if ran],
        }
        for claim, ran in plan.claims(wildcards.target)
    ]


def claim_files(wildcards):
    return sorted({file for c in claims_of(wildcards) if c["scores"] for file in (c["listing"], *c["scores"])})
