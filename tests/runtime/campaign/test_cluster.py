"""A real Dask scheduler and two worker processes, all on loopback and with no dashboard."""

import pytest

import alight
from alight.errors import FlightError

distributed = pytest.importorskip("distributed")
psutil = pytest.importorskip("psutil")
pytestmark = pytest.mark.slow

OPTIONS = {"overrides": {"sim.render": False}, "report": False}


@pytest.fixture
def cluster():
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    ) as cluster:
        yield cluster


def test_a_worker_killed_part_way_changes_nothing(cluster, tmp_path):
    victim = psutil.Process(cluster.workers[0].pid)

    def kill(progress):
        if progress.done == 3:
            victim.kill()

    address = cluster.scheduler_address
    remote = alight.campaign("road", 16, scheduler=address, out=tmp_path / "a", progress=kill, **OPTIONS)
    local = alight.campaign("road", 16, jobs=1, out=tmp_path / "b", **OPTIONS)
    assert not victim.is_running()
    assert remote.results[0].rows == local.results[0].rows


def test_a_lost_scheduler_ends_the_campaign_and_keeps_its_flights(cluster, tmp_path):
    def stop(progress):
        if progress.done == 2:
            cluster.close()

    with pytest.raises(FlightError, match="was lost"):
        alight.campaign(
            "road", 16, scheduler=cluster.scheduler_address, out=tmp_path, progress=stop, **OPTIONS
        )
    assert alight.campaign("road", 16, jobs=1, out=tmp_path, **OPTIONS).resumed >= 2
