import pytest

from tests.variables.rig import Project


@pytest.fixture
def project(tmp_path):
    project = Project(tmp_path)
    yield project
    project.stop()


@pytest.fixture
def rig(project):
    return project.start()


@pytest.fixture
def variables(rig):
    return rig.variables
