"""The look that all figures share."""

from writerid.report.plots import figure


def test_a_dozen_lines_have_a_colour_each(tmp_path):
    with figure(tmp_path / "lines.png", 2, 2) as axes:
        colours = {axes.plot([0, slope])[0].get_color() for slope in range(12)}
    assert len(colours) == 12
