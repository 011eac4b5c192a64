SOURCES, SCENES = "results/ink/sources/{dataset}.npz", "results/ink/scenes/{dataset}.npz"
NETWORK = "results/models/{network}.onnx"


rule ink_model:
    """The network that finds the handwriting, as the package ships it. It needs envs/fitting.yaml."""
    input:
        networks=expand(NETWORK, network=settings.ink.networks),


use rule job as mark_sources with:
    """Reduced pages, with their writing marked."""
    input:
        listing="results/pages/{dataset}.csv",
    output:
        sources=SOURCES,
    log:
        "results/logs/mark_sources/{dataset}.log",
    resources:
        mem_mb=3000,
        runtime=20,
    params:
        call=library("experiments.ink.sources:store_sources"),
        most_pages=settings.ink.most_pages,
        seed=settings.seed,


use rule job as draw_scenes with:
    """Pieces of those pages, mixed with print, stamps and pictures."""
    input:
        sources=SOURCES,
    output:
        scenes=SCENES,
    log:
        "results/logs/draw_scenes/{dataset}.log",
    resources:
        mem_mb=5000,
        runtime=20,
    params:
        call=library("experiments.ink.scenes:store_scenes"),
        scene_count=lambda wildcards: settings.ink.scenes[wildcards.dataset],
        seed=settings.seed,


use rule job as fit_network with:
    input:
        scenes=lambda wildcards: expand(SCENES, dataset=settings.ink.fitted_on(wildcards.network)),
    output:
        network=NETWORK,
    log:
        "results/logs/fit_network/{network}.log",
    wildcard_constraints:
        network="|".join(settings.ink.networks),
    resources:
        mem_mb=7000,
        runtime=90,
    params:
        call=library("experiments.ink.fitting:fit_network"),
        steps=lambda wildcards: settings.ink.networks[wildcards.network].steps,
        seed=settings.seed,
