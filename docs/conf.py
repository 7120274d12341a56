"""The manual as a site: sphinx-build -W -c docs . build/manual

The source is the whole checkout, so that links to the README and the vignettes are the same as in Markdown.
"""

from pathlib import Path

import adasampling

project, release, copyright = "adasampling", adasampling.__version__, "the adasampling authors"
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.autosummary", "sphinx.ext.napoleon"]
root_doc = "docs/index"
include_patterns = ["README.md", "CHANGELOG.md", "docs/*.md", "docs/generated/*.rst"]
include_patterns += ["vignettes/**.md", "data/README.md"]
exclude_patterns = [".*", "build", "rendered"]
myst_heading_anchors = 3
myst_enable_extensions = ["dollarmath"]
myst_fence_as_directive = ["math"]
default_role = "code"

_FROM_SCIKIT_LEARN = ", ".join(
    f"set_{method}_request" for method in ("fit", "score", "predict", "predict_proba", "decision_function")
)
autodoc_default_options = {"exclude-members": _FROM_SCIKIT_LEARN}
# The docstrings say in words what the long unions of types would.
autodoc_typehints = "none"
napoleon_use_ivar = True

templates_path = [str(Path(__file__).with_name("_templates"))]
autosummary_imported_members = True
autosummary_ignore_module_all = False
# Some file systems cannot tell this page from that of the function screen.
autosummary_filename_map = {"adasampling.Screen": "adasampling.Screen-class"}

html_theme = "furo"
html_title = f"adasampling {release}"


def _no_type(app, what, name, value, options, lines):
    """Napoleon would take the words before an attribute's first colon for its type."""
    if what in ("attribute", "property") and lines and ": " in lines[0]:
        lines[0] = f": {lines[0]}"


def _no_constructor(app, what, name, value, options, signature, returned):
    """A result is made by a function, so its fields, of which some are private, are no arguments."""
    return ("", None) if what == "class" and ", _" in (signature or "") else None


def setup(app):
    app.connect("autodoc-process-signature", _no_constructor)
    app.connect("autodoc-process-docstring", _no_type, priority=400)
