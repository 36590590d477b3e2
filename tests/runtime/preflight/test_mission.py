from alight.configs.loading import load_mission
from alight.messages import Capabilities
from alight.runtime.preflight.mission import inspect_mission


def test_the_ceiling_shown_is_the_lower_of_the_missions_and_the_vehicles():
    findings = inspect_mission(load_mission("ardrone"), Capabilities(ceiling=3.0))
    assert "ceiling 3 m" in next(finding.detail for finding in findings if finding.subject == "limits")
