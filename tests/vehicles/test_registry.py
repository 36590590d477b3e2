import sys

import pytest

from alight.configs.loading import load_mission
from alight.errors import InputError
from alight.runtime.preflight.mission import require_stated_geometry
from alight.vehicles.mavlink.px4 import Px4
from alight.vehicles.registry import find_vehicle


def test_a_vehicle_is_found_by_name_or_as_module_and_class():
    assert find_vehicle("px4") is find_vehicle("alight.vehicles.mavlink.px4:Px4") is Px4


def test_a_plug_in_is_found_by_its_entry_point(tmp_path, monkeypatch):
    (installed := tmp_path / "blimp-1.0.dist-info").mkdir()
    (installed / "METADATA").write_text("Name: blimp\nVersion: 1.0\n")
    (installed / "entry_points.txt").write_text(
        "[alight.vehicles]\nblimp = alight.vehicles.mavlink.px4:Px4\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    assert find_vehicle("blimp") is Px4


@pytest.mark.parametrize(
    ("kind", "module", "extra"), [("px4", "pymavlink", "mavlink"), ("bebop", "pyparrot", "bebop")]
)
def test_a_missing_extra_is_named_with_its_command(kind, module, extra, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(InputError, match=rf'pip install "\.\[{extra}\]"'):
        find_vehicle(kind)


@pytest.mark.parametrize(
    ("kind", "reason"), [("px5", "Did you mean 'px4'"), ("pathlib:Path", "not a subclass")]
)
def test_what_is_no_vehicle_is_refused(kind, reason):
    with pytest.raises(InputError, match=reason):
        find_vehicle(kind)


@pytest.mark.parametrize("name", ["px4", "ardupilot", "bebop", "ardrone", "ros2"])
def test_no_built_in_mission_states_enough_to_reach_a_real_vehicle(name):
    pytest.importorskip({"bebop": "pyparrot", "ros2": "rclpy"}.get(name, "alight"))
    with pytest.raises(InputError, match="add --emulate"):
        require_stated_geometry(load_mission(name))
