"""Known answers for tables of the scPerturb collection, where those are beside the repository."""

import csv
from pathlib import Path

import pytest

from cmm_props import check
from cmm_props.witnesses.verification import verify

FOLDER = Path(__file__).resolve().parents[3] / "shared" / "designs"
pytestmark = pytest.mark.skipif(not FOLDER.is_dir(), reason="the real tables are absent")


def labels(name):
    with (FOLDER / name).open(newline="", encoding="utf-8") as stream:
        return [row[0] for row in csv.reader(stream)][1:]


@pytest.mark.parametrize(
    ("name", "sizes", "factors", "rank"),
    [
        ("norman2019.csv", [1, 105, 131], 105, 106),
        ("dixit2016.csv", [1, 30, 29], 30, 31),
        ("dixit2016_pairwise.csv", [1, 30, 29], 30, 31),
        ("sciplex3.csv", [1, 188], 188, 189),
        ("tian2019.csv", [1, 8, 4, 2], 8, 9),
        ("aissa2021.csv", [1, 2, 1], 2, 3),
    ],
)
def test_tables_need_no_options(answer, name, sizes, factors, rank):
    result = answer(FOLDER / name)
    assert list(result["reading"]["conditions_by_size"].values()) == sizes
    assert (len(result["reading"]["factors"]), result["rank"]) == (factors, rank)
    assert (result["warnings"], result["outside"]) == ([], 0)


@pytest.mark.parametrize("name", ["sciplex3.csv", "dixit2016.csv", "dixit2016_pairwise.csv"])
def test_the_labels_alone_read_the_same(answer, save, name):
    plain = answer(save("\n".join(labels(name))), "--targets", FOLDER / name)
    assert plain["rank"] == answer(FOLDER / name, "--targets", FOLDER / name)["rank"]
    assert all(target["observed"] for target in plain["targets"])
    assert plain["warnings"] == []


def test_adamson_is_refused_until_its_ids_are_dropped(answer, refusal):
    table = FOLDER / "adamson2016.csv"
    message = refusal(table)
    assert "--joiner" in message and "--ignore" in message
    assert "--ignore" in answer(table, "--joiner", "_")["warnings"][0]
    result = answer(table, "--ignore", "only", "--ignore", "pMJ*", "--ignore", "3x")
    assert (len(result["reading"]["factors"]), result["rank"]) == (3, 4)


@pytest.mark.parametrize(("control", "rank", "inside"), [(["control"], 72, 69), ([], 71, 0)])
def test_norman_singles_from_its_pairs(answer, save, control, rank, inside):
    norman = labels("norman2019.csv")
    pairs = save("\n".join([label for label in norman if "_" in label] + control))
    singles = save("\n".join(a for a in norman if "_" not in a and a != "control"), "singles.txt")
    result = answer(pairs, "--targets", singles)
    assert (result["rank"], result["inside"], len(result["targets"])) == (rank, inside, 105)
    assert answer(pairs)["rank"] == rank


def test_tian_triples_at_order_two(answer, save):
    table = save("\n".join(label for label in labels("tian2019.csv") if label.count("_") < 2))
    targets = save("UBA1_PPP2R1A_MAT2A\nUROD_PPP2R1A_MAT2A\n", "triples.txt")
    result = answer(table, "--targets", targets, "--order", 2)
    assert [target["inside"] for target in result["targets"]] == [True, False]


def test_a_witness_on_norman_verifies(answer, save, tmp_path):
    norman, path = labels("norman2019.csv"), tmp_path / "witness.json"
    pairs = [label for label in norman if "_" in label]
    for table, order, count in (
        (FOLDER / "norman2019.csv", 2, 237),
        (save("\n".join(pairs)), 1, 131),
    ):
        targets = save("AHR_FEV_KLF1\n", "targets.txt")
        answer(table, "--targets", targets, "--order", order, "--witness", path)
        checked = verify(path)
        assert (checked.valid, len(checked.witness.case.observed)) == (True, count)


@pytest.mark.slow
def test_the_claims_hold_on_norman():
    results = check("thm4", "cor1", family="tilt", design=FOLDER / "norman2019.csv", examples=30)
    assert [result.status for result in results] == ["holds", "holds"]
