"""A light Kyrgyz stemmer for words whose ө, ү and ң are already folded to о, у and н."""

from itertools import product

MIN_STEM = 3

# Capitals stand for the sounds that change with vowel harmony and with the consonant before them.
_SOUNDS = {"A": "аео", "I": "иыу", "D": "дт", "G": "гк", "L": "лдт", "N": "ндт", "B": "бп"}


def _spellings(patterns: str) -> frozenset[str]:
    return frozenset(
        "".join(letters)
        for pattern in patterns.split()
        for letters in product(*(_SOUNDS.get(letter, letter) for letter in pattern))
    )


# In the order in which they come off the end of a word; at most one of each group does.
_ENDINGS = (
    _spellings("BI"),  # question
    _spellings("NIн GA DA DAн NI DAгI нA нAн ндA ндAгI"),  # case
    _spellings("сI сIн I Iн Iм IбIз IнIз"),  # possession
    _spellings("LAр"),  # plural
    _spellings("уу оо GAн йт Aт сA Iп"),  # verb forms
)
_LONGEST = max(len(ending) for group in _ENDINGS for ending in group)


def stem(word: str) -> str:
    for group in _ENDINGS:
        for length in range(min(_LONGEST, len(word) - MIN_STEM), 0, -1):
            if word[-length:] in group:
                word = word[:-length]
                break
    return word
