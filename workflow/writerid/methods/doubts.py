"""Why a pair of samples gets no likelihood ratio: what follows from that, and what the user can do."""

TRUSTED, UNPLACED, SHORT, SAME_SCAN, PRINTED, UNCALIBRATED, ALPHABETS, MIXED = range(8)
REASONS = (
    "",
    "the writing is too unlike any that the model knows, so it neither points to a writer nor rules one out. "
    "Check the ink in the report, scan again at 300 dpi if the scan is poor, or fit a model on such writing "
    "with `writerid train`",
    "too little writing for a ratio, so nobody is named or ruled out. Give a line or more",
    "both sides hold the same scan, which is no evidence of who wrote it. Compare it with another piece of writing",
    "machine print, not handwriting, so there is no hand to compare. Mark any handwritten part as a region",
    "the model is not calibrated, so it only ranks. For ratios, use the default method with the shipped model, "
    "or train on more writers",
    "the two are in alphabets that the model can't compare, so nobody is named or ruled out. "
    "Find a sample in the same alphabet",
    "a sample holds more than one hand, so it is given to nobody, and nobody is ruled out. "
    "Mark one hand as a region in a label sheet, and ask about that alone",
)
