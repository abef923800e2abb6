"""A scratch installation with real processes. The benchmarks use it too, so it lives with them."""

from benchmarks.installation import (
    MANAGE,
    Client,
    RunningInstallation,
    Service,
    free_port,
    kill,
    running,
    wait_until,
)

__all__ = ["MANAGE", "Client", "RunningInstallation", "Service", "free_port", "kill", "running", "wait_until"]
