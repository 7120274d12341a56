"""Learning from positive and unlabeled data, and from noisy labels, by adaptive sampling."""

import lazy_loader

__version__ = "0.3.0"

# The names in __init__.pyi are imported on first use, so commands start without the scientific stack.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
