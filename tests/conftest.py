import os
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from hypothesis import settings

from tests.support.running import Runner

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).parents[2] / "shared" / "data"

for name in [name for name in os.environ if name.startswith(("DEIXIS_", "WANDB_", "SLURM_"))]:
    del os.environ[name]
os.environ.update(OMP_NUM_THREADS="1", WANDB_MODE="offline", WANDB_ERROR_REPORTING="false")
torch.set_num_threads(1)  # the workers have a core each


@pytest.fixture(scope="session")
def session_dir(tmp_path_factory):
    """Shared by all workers."""
    base = tmp_path_factory.getbasetemp()
    return base.parent if "PYTEST_XDIST_WORKER" in os.environ else base


@pytest.fixture(scope="session")
def demo_dir(session_dir):
    from datamodules.demo.folder import demo_data_dir

    return demo_data_dir(session_dir / "cache")


@pytest.fixture
def runner(session_dir, tmp_path):
    """Its cache is the session's, so tests share cells."""
    return Runner(session_dir / "cache", tmp_path)


@pytest.fixture
def fresh_runner(demo_dir, tmp_path):
    """Its cache holds only the demo scenes."""
    (tmp_path / "cache").mkdir()
    (tmp_path / "cache" / "demo").symlink_to(demo_dir.parent)
    return Runner(tmp_path / "cache", tmp_path)


@pytest.fixture(scope="session")
def samples():
    if not SHARED.is_dir():
        pytest.skip("needs the real data")
    return SHARED / "samples"


@pytest.fixture(scope="session")
def real_dir(samples, session_dir):
    from filelock import FileLock

    with FileLock(session_dir / "real.lock"):
        if not (session_dir / "real").exists():
            subprocess.run([sys.executable, SHARED / "unpack.py", session_dir / "real"], check=True)
    return session_dir / "real"
