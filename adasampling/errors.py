"""The one family of errors and warnings that the package and its plugins raise."""

__all__ = ["AdaSamplingError", "AdaSamplingWarning", "PluginError"]


class AdaSamplingError(ValueError):
    """Input or settings that cannot be used. The message names the cause."""


class PluginError(AdaSamplingError):
    """A classifier could not be found or loaded, or it broke the plugin contract."""


class AdaSamplingWarning(UserWarning):
    """The call gave a result, but something about it needs a look."""
