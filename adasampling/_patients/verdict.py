"""What a patient's ranking says of itself. ``benchmarks/patients.py`` measures these figures."""

from adasampling._notes import Note
from adasampling._patients.fit import N_EXAMPLES
from adasampling._ranking.run import Record

_KNOWN_IN_TOP_10, _NEW_IN_TOP_100 = "53%", "17%"

RECORD = Record(
    "One patient cannot be cross-validated, so here is the method's record on published patients, from "
    "their terms alone. A known disease gene was among the best 10 of all known ones for "
    f"{_KNOWN_IN_TOP_10} (AUROC 0.97). A gene with no disease yet was among the best 100 of those for "
    f"{_NEW_IN_TOP_100} (AUROC 0.87).",
    (
        (_KNOWN_IN_TOP_10, "of known genes were in their top 10"),
        (_NEW_IN_TOP_100, "of new genes were in their top 100"),
    ),
)
CAUTION = Note("recipe", "caution", "This is for research, not diagnosis. No variant was judged.")
NOT_THE_DEFAULTS = Note("recipe", "caution", "The record was measured with the default evidence and options.")
METHODS = {
    "weights": f"The {N_EXAMPLES} genes of the most similar diseases were the positives, with weights that "
    "fell with their places. No gene counted for itself.",
    "other_sets": "A gene with a disease was scored by a mixture of that evidence and of how well its "
    "diseases' recorded phenotypes fit. Excluded terms were not scored.",
}
