"""--layout and --zones in the commands and in Python, on pages with one hand above and another below."""

import numpy as np
import pytest

import writerid
from cases import answer, assert_one_message, page, save
from cases import writerid as run
from layouts import alto, alto_page, write
from writerid.cli import parse
from writerid.files import read_csv
from writerid.methods import training
from writerid.methods.default.method import DefaultMethod

HANDS = {"a": (1, 2), "b": (1, 3), "c": (4, 2), "d": (4, 3)}


@pytest.fixture
def scans(tmp_path):
    for number, (name, hands) in enumerate(HANDS.items()):
        main, margin = (page(hand, number, 3) for hand in hands)
        height, width = (grey := np.vstack([main, margin])).shape
        zones = {"MainZone": [(0, 0, width, len(main))], "MarginTextZone": [(0, len(main), width, height)]}
        save(tmp_path / f"scans/{name}.png", grey)
        write(tmp_path / f"scans/alto/{name}.xml", alto(alto_page((width, height), zones)))
    return tmp_path / "scans"


def firsts(out):
    return "".join(row["match"][0] for row in read_csv(out / "matches.csv") if row["rank"] == "1")


def test_the_zones_decide_the_hand_and_only_what_changed_is_encoded_again(scans, tmp_path, monkeypatch):
    encoded, sample = [], DefaultMethod.divide
    monkeypatch.setattr(DefaultMethod, "divide", lambda *given: encoded.append(1) or sample(*given))
    options = {"pages": scans, "out": tmp_path / "out", "layout": scans}
    out = answer("search", **options)
    assert firsts(out) == "badc" and "--layout" not in (out / "summary.txt").read_text()
    assert [row["layout"] for row in read_csv(out / "pages.csv")] == [f"alto/{name}.xml" for name in HANDS]
    assert firsts(answer("search", **options, zones="MarginTextZone")) == "cdab" and len(encoded) == 8
    assert "Zones: <bdi>MarginTextZone</bdi>" in (out / "report.html").read_text("utf-8")
    write(scans / "alto/a.xml", (scans / "alto/a.xml").read_text() + "\n")
    answer("search", **options, zones="MarginTextZone")
    assert len(encoded) == 9


def test_pages_without_a_usable_layout_are_reported(scans, tmp_path):
    (scans / "alto/a.xml").unlink()
    write(scans / "alto/b.xml", "<alto>")
    options = {"pages": scans, "out": tmp_path / "out", "layout": scans}
    a, b, *_ = read_csv(answer("search", **options) / "pages.csv")
    assert a["status"] == "ok" and "no layout" in a["warnings"] and "not well-formed" in b["reason"]
    a, *_ = read_csv(answer("search", **options, zones=["MainZone"]) / "pages.csv")
    assert a["status"] == "skipped" and "no layout" in a["reason"]


def test_layouts_beside_the_scans_are_mentioned_once(scans, tmp_path):
    out = answer("verify", a=scans / "a.png", b=scans / "b.png", out=tmp_path / "out")
    assert (out / "summary.txt").read_text().count("--layout") == 1
    with pytest.warns(UserWarning, match="layout=") as warned:
        assert writerid.search(scans, threads=1).pages.status.tolist() == ["ok"] * 4
    assert len(warned) == 1


def test_python(scans):
    a, b, c = (scans / f"{name}.png" for name in "abc")
    options = {"layout": scans / "alto", "threads": 1}
    assert writerid.identify(a, {"B": b, "C": c}, **options).writers.writer[0] == "B"
    assert writerid.identify(a, {"B": b, "C": c}, zones=["MarginTextZone"], **options).writers.writer[0] == "C"
    first, second = writerid.Encoder(**options).transform([a, b])
    assert writerid.verify(a, b, **options).score[0] == pytest.approx(first @ second, abs=1e-4)


def test_training_sees_only_the_lines(scans, tmp_path, monkeypatch):
    def assert_main_text(pages):
        for binary in (each() for each in pages):
            assert binary[: len(binary) // 3].min() == 0 and binary[-len(binary) // 3 :].min() == 255

    def fit_paper(pages, *_):
        assert_main_text(pages)
        raise StopIteration

    monkeypatch.setattr(training, "fit_streams", lambda pages, *_: assert_main_text(pages))
    monkeypatch.setattr(training, "gather_corpus", lambda _, pages, *__: assert_main_text(page for [page] in pages))
    monkeypatch.setattr(training, "fit_default", lambda *_: (None, {}))
    monkeypatch.setattr(training, "fit_paper", fit_paper)
    with pytest.raises(StopIteration):
        answer("train", pages=scans, out=tmp_path / "out", layout=scans)


@pytest.mark.parametrize("command", ["search s", "identify q --known k", "verify a b", "train s"])
def test_every_command_has_the_flags(command):
    flags = parse(f"{command} --layout l --zones A,B --out o".split())
    assert (flags.layout, flags.zones) == ("l", "A,B")


def test_bad_xml_gives_one_message(scans, tmp_path):
    bad = write(tmp_path / "bad.xml", "<alto><Layout>")
    assert_one_message(run("search", scans, "--layout", bad, "--out", tmp_path / "out"), "not well-formed XML")
