"""Sources of evidence. Each turns the known positives into a few columns, for any classifier to use."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
