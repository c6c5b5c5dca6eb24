from tests.variables.conftest import project, rig, variables

__all__ = ["project", "rig", "variables"]
