"""Runs and builds untrusted bots under bubblewrap, with limits. It is no part of the public API.

docs/untrusted-bots.md says what is and is not protected.
"""

from scopa.bot.sandbox.building import BuildResult, build
from scopa.bot.sandbox.limits import BUILD_LIMITS, Limits
from scopa.bot.sandbox.process import SandboxedProcess, SandboxError
from scopa.bot.sandbox.sandbox import Sandbox

__all__ = ["BUILD_LIMITS", "BuildResult", "Limits", "Sandbox", "SandboxError", "SandboxedProcess", "build"]
