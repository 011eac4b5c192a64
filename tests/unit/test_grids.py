import pytest

from writerid.errors import InputError
from writerid.experiments.beyond.wiring import LAYOUTS
from writerid.experiments.publishing import publish
from writerid.report.grids import as_markdown, as_text, grids
from writerid.report.html import environment

TABLE = """dataset,method,metric,value,published,status,title
icdar2013,default,S-1,99.6,,run,150 dpi
icdar2013,proposed,S-1,1.6,2,run,150 dpi
"""


@pytest.fixture
def table(tmp_path):
    (path := tmp_path / "beyond/tables/robustness.csv").parent.mkdir(parents=True)
    path.write_text(TABLE)
    return path


def test_two_values_for_one_cell_are_refused(table):
    with pytest.raises(InputError, match='two figures for "150 dpi" under "S-1"'):
        grids(table)


def test_each_method_keeps_its_own_figure_in_every_form(table, tmp_path):
    [grid] = grids(table, LAYOUTS["robustness"])
    assert list(as_markdown(grid))[::2] == [
        "| icdar2013 | default, S-1 | proposed, S-1 |",
        "| 150 dpi | **99.6** | **1.6** pub. 2.0 |",
    ]
    assert [line.split() for line in as_text(grid)][1:] == [["150", "dpi", "99.6", "1.6"], ["published", "-", "2.0"]]
    html = environment().get_template("parts.html").module.grid_tables([grid])
    assert html.index("default") < html.index("proposed") < html.index("<b>99.6</b>") < html.index("<b>1.6</b>")
    publish(tmp_path / "beyond/report.html", tmp_path / "copy", {"tables": {}, "figures": {}})
    assert "\n".join(as_markdown(grid)) in (tmp_path / "copy/README.md").read_text()
