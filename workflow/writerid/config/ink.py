"""Settings of the network that finds the handwriting. config/ink.yaml explains each."""

from pydantic import PositiveInt

from writerid.config.base import Name, Section


class Network(Section):
    steps: PositiveInt
    without: list[Name]


class InkSettings(Section):
    scenes: dict[Name, PositiveInt]
    most_pages: PositiveInt
    networks: dict[Name, Network]
    measured: list[Name]
    compared: list[Name]

    def fitted_on(self, network: str) -> list[str]:
        return [name for name in self.scenes if name not in self.networks[network].without]

    def unfitted_network(self, dataset: str) -> str | None:
        return next((name for name in self.networks if dataset not in self.fitted_on(name)), None)
