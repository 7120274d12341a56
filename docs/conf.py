"""The manual as a site: sphinx-build -W -c docs . build/manual

The source is the whole checkout, so that links to the README and the vignettes are the same as in Markdown.
"""

import adasampling

project, release, copyright = "adasampling", adasampling.__version__, "the adasampling authors"
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
root_doc = "docs/index"
include_patterns = ["README.md", "CHANGELOG.md", "docs/*.md", "vignettes/**.md", "data/README.md"]
exclude_patterns = [".*", "build", "rendered"]
myst_heading_anchors = 3
myst_fence_as_directive = ["math"]
default_role = "code"

_FROM_SCIKIT_LEARN = ", ".join(
    f"set_{method}_request" for method in ("fit", "score", "predict", "predict_proba", "decision_function")
)
autodoc_default_options = {"members": True, "imported-members": True, "exclude-members": _FROM_SCIKIT_LEARN}
# The docstrings say in words what the long unions of types would.
autodoc_typehints = "none"
napoleon_use_ivar = True

html_theme = "furo"
html_title = f"adasampling {release}"
