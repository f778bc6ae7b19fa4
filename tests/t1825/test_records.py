"""Records of 1825: its units and kits, and its own kinds of action."""

import copy
from functools import cache

import pytest

import gym18xx
from t1825.games import played


def site_record(rules, players=3):
    return {
        "title": "1825",
        "players": [{"name": f"p{seat}"} for seat in range(players)],
        "settings": {"optional_rules": rules},
        "actions": [],
    }


@pytest.mark.parametrize(
    ("rules", "players", "name"),
    [
        (["unit_2"], 3, "Unit 2 ('unit_2')"),
        (["unit_1", "unit_2", "unit_3"], 4, "Unit 2 ('unit_2') and Unit 3 ('unit_3')"),
        (["unit_123"], 9, "Units 1+2+3 ('unit_123')"),
        (["unit_1", "r1", "r2"], 3, "Regional Kit R2 ('r2')"),
        (["unit_1", "K3"], 3, "Kit K3 ('K3')"),
        (["unit_1", "k99"], 3, "'k99'"),
        ([], 2, "Unit 3"),
        (None, 3, "Unit 2"),
        ([], 7, "Units 1+2"),
    ],
)
def test_a_record_of_another_unit_or_kit_is_refused_by_name(rules, players, name):
    with pytest.raises(gym18xx.RecordError) as error:
        gym18xx.load_record(site_record(rules, players))
    assert name in str(error.value)


@pytest.mark.parametrize(
    ("rules", "own"),
    [
        ([], ()),
        (["unit_1", "big_bank", "strict_bank"], ()),
        (["r1", "unit_1", "strict_bank"], ("wales", "strict_bank")),
    ],
)
def test_a_site_record_selects_the_sites_rules_by_itself(rules, own):
    assert gym18xx.load_record(site_record(rules, 4)).variants == (*own, "site_rules", "deals")


@pytest.mark.parametrize(("variants", "rules"), [((), ["unit_1"]), (("wales",), ["unit_1", "r1"])])
def test_our_records_use_the_sites_names_and_keep_our_reading(variants, rules):
    record = gym18xx.Game("1825", 2, variants).to_record()
    assert record["settings"]["optional_rules"] == rules
    assert gym18xx.load_record(record).variants == variants


@cache
def long_record():
    return played(3, ["wales"], 1).to_record()


@pytest.mark.parametrize(
    ("kind", "change", "fault"),
    [
        ("sell_company", {"price": 999}, "'price'"),
        ("buy_company", {"price": 1}, "face value"),
        ("par", {"share_price": "90,0,14"}, "fixed par"),
        ("special_buy", {"cost": 0}, "'cost'"),
        ("special_buy", {"description": "4T"}, "on sale"),
        ("buy_train", {"price": 15}, "multiple of 10"),
    ],
)
def test_a_wrong_action_is_refused_with_its_cause(kind, change, fault):
    record = copy.deepcopy(long_record())
    next(action for action in record["actions"] if action["type"] == kind).update(change)
    with pytest.raises(gym18xx.RecordError, match=fault):
        gym18xx.load_record(record)
