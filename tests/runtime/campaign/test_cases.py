import pytest
from hypothesis import given
from hypothesis import strategies as st

from alight.configs.loading import parse_overrides
from alight.errors import InputError
from alight.runtime.campaign.cases import parse_sweep, plan_cases, spelt


def test_sweeps_hold_numbers_words_and_lists():
    sweep = parse_sweep(["a = 1, 2.5,", "b=pid,mod:Class", "c=[0,0],[1, 2]", "a=3"])
    assert sweep == {"a": [1, 2.5, 3], "b": ["pid", "mod:Class"], "c": [[0, 0], [1, 2]]}


@pytest.mark.parametrize("text", ["a", "a=", "=1", "a=,", "a=[1,2"])
def test_a_malformed_sweep_is_refused(text):
    with pytest.raises(InputError, match="--sweep"):
        parse_sweep([text])


numbers = st.integers(-999, 999) | st.floats(allow_nan=False, allow_infinity=False)


@given(st.none() | st.booleans() | numbers | st.lists(numbers) | st.text("ab1 .-[{'\"#:,e\\é"))
def test_a_value_in_a_repeat_command_reads_back_as_itself(value):
    assert parse_overrides([f"key={spelt(value)}"]) == {"key": value}


def test_every_combination_is_a_case_and_repeats_count_once():
    sweep = {"sim.wind.speed": [1, 1.0, 5], "sim.mass_scale": [0.9, 1.1]}
    cases = plan_cases(["road", "gale", "road"], sweep, {"sim.wind.speed": 9})
    flown = [(case.mission.name, case.mission.sim.wind.speed, case.mission.sim.mass_scale) for case in cases]
    assert flown == [
        (name, wind, mass) for name in ("road", "gale") for wind in (1, 5) for mass in (0.9, 1.1)
    ]


@pytest.mark.parametrize(
    ("missions", "sweep", "message"),
    [
        ([], {}, "at least one mission"),
        (["road"], {"vehicle.kind": ["quadrotor", "px4"]}, "only simulated vehicles"),
        (["road"], {"search.altitude": [4, 25]}, "reads it only from"),
        (["road"], {"sim.wind.sped": [1]}, "speed"),
        (["road"], {"sim.wind.speed": "12"}, "a list"),
        (["road"], {"sim.wind.speed": range(40), "search.speed": range(1, 40)}, "more than 1,000"),
    ],
)
def test_a_bad_case_is_refused_before_anything_flies(missions, sweep, message):
    with pytest.raises(InputError, match=message):
        plan_cases(missions, sweep, {})


def test_a_file_is_told_from_the_built_in_of_its_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rover.yaml").write_text("extends: road")
    cases = plan_cases(["rover", "rover.yaml", "still"], {}, {})
    assert [case.label for case in cases] == ["rover", "rover.yaml", "still"]
