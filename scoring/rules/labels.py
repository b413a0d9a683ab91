"""The names that pages show for the library's methods, bands and flags."""

METHOD_NAMES = {
    "calibrated": "Calibrated",
    "combined": "Combined",
    "opinion": "Opinion",
    "differential": "Leniency-corrected",
    "mean": "Mean",
}
METHOD_SUMMARIES = {
    "calibrated": "Corrects for harsh and kind referees as far as the evidence goes.",
    "combined": "Corrects each score for its referee’s leniency, then weighs it by expertise.",
    "opinion": "Weighs each score by its referee’s expertise.",
    "differential": "Solves referees’ leniency and papers’ quality together.",
    "mean": "The plain average of each paper’s scores.",
}
ORDER_NAMES = METHOD_NAMES | {"exact": "Leniency, Exact", "ranked": "Leniency, Ranked"}
BAND_NAMES = {"safe_accept": "Likely accept", "discuss": "In doubt", "safe_reject": "Likely reject"}
FLAG_NAMES = {
    "low_expertise": "Low expertise",
    "inconsistent": "Certain and opposed",
    "referees_disagree": "Referees disagree",
    "methods_disagree": "Methods disagree",
    "overcorrected": "Overcorrected",
    "unreviewed": "No counted review",
    "pruned": "Pruned",
    "few_reviews": "Only one review",
}
