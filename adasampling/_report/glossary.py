"""How the page names, explains and rounds the columns of results."""

from typing import Literal, NamedTuple

Kind = Literal[
    "text", "prose", "sequence", "flag", "whole", "decimal", "score", "percent", "factor", "chance", "number"
]


class Term(NamedTuple):
    label: str
    kind: Kind
    help: str = ""


LIST_HEADINGS = {
    "first-time": "Genes with no disease yet",
    "has a disease": "Genes with a disease already",
    "disease gene": "Known disease genes",
}
"""By the words of a recipe's division."""

GLOSSARY = {
    # Rows of a ranking
    "rank": Term("Rank", "whole", "The place from 1, with the known ones counted"),
    "score": Term("Score", "score", "Puts the rows in order. It is not a probability."),
    "status": Term("Status", "text"),
    "why": Term("Why", "prose", "The evidence that lifts it most"),
    "rank_low": Term("Best likely rank", "whole", "One in ten members of the ensemble ranks it better"),
    "rank_high": Term("Worst likely rank", "whole", "One in ten members of the ensemble ranks it worse"),
    "held_out_rank": Term(
        "Rank when held out", "whole", "Its place among the candidates while it was held out"
    ),
    "overall_rank": Term("Rank among all", "whole", "Its place among all rows, listed or not"),
    "n_missing": Term("Values filled in", "whole", "Missing values that were replaced by the median"),
    "id": Term("Id", "text"),
    "symbol": Term("Symbol", "text"),
    "name": Term("Name", "prose"),
    "window": Term("Sequence", "sequence"),
    "position": Term("Position (GRCh38)", "text"),
    "diseases": Term("Disease ids", "text"),
    "disease_names": Term("Diseases", "prose"),
    "locus": Term("Locus", "text"),
    "locus_rank": Term("Rank in locus", "whole", "Its place among the listed genes of its locus"),
    "best_disease": Term("Best disease", "prose", "Of the gene's diseases, the one that fits the terms best"),
    "best_disease_id": Term("Its id", "text"),
    "next_disease": Term("Next best", "prose", "The gene's disease that fits second best"),
    "matching_terms": Term("Matching terms", "prose", "The patient's terms that this disease has"),
    "conflicting_terms": Term(
        "Conflicting terms", "prose", "Excluded in the patient, but usual in this disease"
    ),
    "similar_genes": Term("Resembles", "prose", "The genes of similar diseases that it is most like"),
    "best": Term("Best set", "text"),
    "best_signal": Term("Signal of the best", "text"),
    "runner_up": Term("Runner-up", "text"),
    "runner_up_signal": Term("Signal of the runner-up", "text"),
    "runner_up_score": Term("Its score", "score"),
    # Validation
    "set": Term("Set", "text"),
    "method": Term("Method", "text"),
    "n_positives": Term("Known", "whole", "The known positives that were learnt from"),
    "n_measured": Term("Measured", "whole", "The known substrates that are among the measured sites"),
    "auroc": Term("AUROC", "decimal", "How often a held-out positive outranks a candidate. 0.5 is chance."),
    "auroc_low": Term("Lower bound", "decimal", "Of the 95% interval of the AUROC"),
    "auroc_high": Term("Upper bound", "decimal", "Of the 95% interval of the AUROC"),
    "median_rank": Term("Median rank", "whole", "Half of the held-out positives rank this well or better"),
    "recall_at_100": Term("In top 100", "percent", "The share of held-out positives among the best 100"),
    "recall_at_500": Term("In top 500", "percent", "The share of held-out positives among the best 500"),
    "least_studied_auroc": Term(
        "Expect for new", "decimal", "The AUROC of the least-studied third of the known ones"
    ),
    "top": Term("The best", "whole", "The length of the list, without the known ones"),
    "recall": Term(
        "Hold of the new ones", "percent", "Their share of the positives still to be found, on average"
    ),
    "enrichment": Term("Times chance", "factor", "Against as many candidates drawn at random"),
    "signal": Term("Signal", "text", "Whether the interval of the AUROC lies above chance"),
    "fame_auroc": Term("Fame alone", "decimal", "The AUROC of ranking by how much is known of each row"),
    "prior_auroc": Term("Prior alone", "decimal", "The AUROC of looking like a member of any pretrained set"),
    "beats_fame": Term("Beats fame", "flag", "Whether it clearly beats ranking by how much is known"),
    "auroc_among_known": Term(
        "Among substrates", "decimal", "The motif's AUROC against other kinases' sites"
    ),
    "residues": Term("Residues", "text"),
    "resembles": Term("Resembles", "prose", "Kinases that go by almost the same sites"),
    "top_candidates": Term("Top candidates", "text"),
    "caution": Term("Caution", "prose"),
    "reason": Term("Reason", "text"),
    # Sources
    "source": Term("Source", "text"),
    "feature": Term("Column of the table", "text"),
    "auroc_alone": Term("AUROC alone", "decimal", "With no other source"),
    "coverage": Term("Covers", "percent", "The share of rows of which it knows anything"),
    "weight": Term("Weight", "percent", "Its share of what lifts the top candidates"),
    # Activities
    "kinase": Term("Kinase", "text"),
    "contrast": Term("Contrast", "text"),
    "activity": Term("Activity", "factor", "How far its substrates rose or fell, in about standard errors"),
    "p_value": Term("p", "chance", "Against as many random sites"),
    "q_value": Term("q", "chance", "The false discovery rate within the contrast"),
    "n_sites": Term("Sites", "whole"),
    "sites": Term("Which", "prose", "From the site that speaks most for the activity"),
    "evidence": Term("Evidence", "text", "Whether the sites are curated substrates, or predicted by a motif"),
    # Input ids
    "given": Term("Your id", "text"),
    "matched_to": Term("Matched to", "text"),
    "how": Term("How", "text"),
    "could_be": Term("Could be", "text"),
    "role": Term("Given as", "text"),
    # Labels
    "label": Term("Given label", "text"),
    "suggested": Term("Suggested", "text"),
    "confidence": Term("Confidence", "decimal", "In the suggestion, with the given label counted in"),
    "label_quality": Term("Label quality", "decimal", "How well the features alone bear the label out"),
    "novelty": Term("Novelty", "decimal", "From 0 to 1. Above 0.5, the row is unlike every class."),
    "class": Term("Class", "text"),
    "chance": Term("Probability", "percent"),
    "n_rows": Term("Rows", "whole"),
    "share_of_label": Term("Share of the given label", "percent"),
    "n_flagged": Term("Flagged", "whole"),
    "share_flagged": Term("Share flagged", "percent"),
    "changed_to": Term("Mostly changed to", "text"),
}
