"""The bundled profiles, on the held-out runs, against the limits that `make validate` recorded."""

import importlib
import json
from functools import cache
from pathlib import Path

import jetplan
import pytest
from jetplan.calibrate.validate_result import summarise

LIMITS = json.loads((Path(__file__).parents[2] / "validation/accuracy-limits.json").read_text())
PAST_THEIR_LIMITS = {
    ("h100", "mps", "urgent_worst"): 0.0473,
    ("h100", "mps", "fps_p90"): 0.0238,
    ("h100", "single-process", "fps_p90"): 0.0308,
    ("graphs", "p99_median"): 0.0223,
}
"""Regressions that are not mended, each with what it must not pass meanwhile."""


def case(*key):
    past = pytest.mark.xfail(key in PAST_THEIR_LIMITS, reason="past its limit", strict=True)
    return pytest.param(*key, marks=past)


@pytest.fixture
def scoring(repo, monkeypatch):
    monkeypatch.syspath_prepend(repo / "validation")
    return importlib.import_module("accuracy_scores")


@cache
def scored(scoring, device):
    runs = scoring.workloads(device, scored=True)
    return jetplan.validate(runs, device, ranges=device == scoring.RANGES_TESTED)


@cache
def graphs(scoring):
    return jetplan.validate(scoring.GRAPHS, ranges=False)


def error(scoring, device, *key):
    if device == "graphs":
        return scoring.graph_figures(graphs(scoring))[key[0]]
    sharing, name = key
    scores = scoring.scores(scored(scoring, device))
    (figures,) = (score.figures for score in scores if score.summary.sharing == sharing)
    return figures[name]


@pytest.mark.parametrize("device", ["h100", "h100-8sm"])
def test_every_scored_run_is_held_out_and_has_limits(scoring, device):
    result = scored(scoring, device)
    assert len(result.held_out) == len(scoring.workloads(device, scored=True))
    assert {summary.sharing for summary in result.summaries} == LIMITS["errors"][device].keys()


@pytest.mark.parametrize(
    ("device", "sharing", "name"),
    [
        case(device, sharing, name)
        for device, modes in LIMITS["errors"].items()
        for sharing, own in modes.items()
        for name in own
    ],
)
def test_accuracy_has_not_regressed(scoring, device, sharing, name):
    assert error(scoring, device, sharing, name) <= LIMITS["errors"][device][sharing][name]


@pytest.mark.parametrize("key", PAST_THEIR_LIMITS, ids="-".join)
def test_a_figure_past_its_limit_gets_no_worse(scoring, key):
    assert error(scoring, *key) <= PAST_THEIR_LIMITS[key]


def test_ranges_have_not_regressed(scoring):
    summary = summarise(scored(scoring, scoring.RANGES_TESTED).runs)
    assert summary.range_coverage >= LIMITS["ranges"]["least_coverage"]
    assert summary.range_width <= LIMITS["ranges"]["most_width"]


def test_graphs_are_predicted_end_to_end(scoring):
    result = graphs(scoring)
    assert len(result.held_out) == 18
    assert summarise(scoring.end_to_end(result).runs).entries == 21
    for name, target in scoring.GRAPH_TARGETS.items():
        assert max(scoring.graph_figures(result)[name], LIMITS["graphs"][name]) <= target


@pytest.mark.parametrize(("kind", "name"), [case("graphs", name) for name in LIMITS["graphs"]])
def test_the_graphs_accuracy_has_not_regressed(scoring, kind, name):
    assert error(scoring, kind, name) <= LIMITS[kind][name]
