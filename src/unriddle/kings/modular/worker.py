"""The task that a cluster's worker runs."""

from unriddle.compute.cluster import KeepAlive
from unriddle.compute.threads import Share
from unriddle.kings.modular.jobs import Job, Workspace

_workspaces = KeepAlive[Workspace](seconds=1.0)


def residue_on_worker(task: tuple[Job, int], share: Share) -> int:
    """A job's residue for one modulus. The buffer is kept in case another task follows."""
    job, modulus = task
    workspace = _workspaces.take() or Workspace()
    workspace.threads, workspace.advance = share
    residue = job.residue(modulus, workspace)
    _workspaces.put(workspace)
    return residue
