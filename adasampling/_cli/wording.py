"""Reword the library's messages for someone who typed flags and file names."""

import re

_TERMS = {"Ps": "--positives", "Ns": "--negatives", "train_mat": "TRAIN", "test_mat": "--test"}
_TERM = re.compile(rf"(?<![\w'./-])({'|'.join(_TERMS)})(?![\w'/-])")
_PHRASES = {
    r"classifier='([\w-]+)'": r"--classifier \1",
    "sampleFactor": "--sample-factor",
    "random_state": "--seed",
    " Ids go in a list, such as read_ids makes of a file.": "",
    ", or go by position with a mask or an array": ", or use 'adasampling rank --duplicates'",
    r"(?<=^TRAIN has a missing value)(.*)": r"\1 'adasampling rank' fills such gaps.",
}


def for_command_line(message: object) -> str:
    text = _TERM.sub(lambda term: _TERMS[term[1]], str(message))
    for pattern, replacement in _PHRASES.items():
        text = re.sub(pattern, replacement, text)
    return text
