"""A Kyrgyz stemmer for words whose ө, ү and ң are already folded to о, у and н.

It has no word list. A stem is the shortest beginning of a word whose remainder is a chain of suffixes in the
grammar's order, each in the shape that vowel harmony and the sound before it demand.
"""

import re

# After each vowel, the open and the close vowels that a suffix may have. Folded у may have been ү.
_HARMONY = {
    **dict.fromkeys("аыя", ("а", "ы")),
    **dict.fromkeys("еиэ", ("е", "и")),
    "о": ("о", "у"),
    **dict.fromkeys("ую", ("ао", "у")),
}
_VOWEL = "AIUOаеиоуыэюя"
_VOICELESS = "кпстфхцчшщ"
_HARD = f"{_VOICELESS}бвгд"  # The last four end only loans, where they sound voiceless.

# A and I are an open and a close vowel in harmony; U and O are the long уу and оо.
_SOUNDS = {
    "V": f"(?<=[{_VOWEL}])",
    "C": f"(?<![{_VOWEL}])",
    "D": f"(?:(?<=[{_HARD}])т|(?<![{_VOICELESS}])д)",
    "G": f"(?:(?<=[{_HARD}])к|(?<![{_VOICELESS}])г)",
    "B": f"(?:(?<=[{_HARD}])п|(?<![{_VOICELESS}])б)",
    "L": f"(?:(?<=[{_HARD}])т|(?<=[{_VOWEL}йр])л|(?<![{_VOWEL}{_VOICELESS}])д)",
    "N": f"(?:(?<=[{_HARD}])т|(?<=[{_VOWEL}])н|(?<![{_VOWEL}{_VOICELESS}])д)",
}


def _any(suffixes: str) -> str:
    return "(?:" + "|".join("".join(_SOUNDS.get(c, c) for c in suffix) for suffix in suffixes.split()) + ")"


_CASE = _any("NIн GA DA DAн NI DAгI DAй")
_OWNED = _any("CI VсI") + _any("н нIн нA нAн ндA ндAгI") + "?"
_MINE = _any("CIм (?<=....)Vм CIбIз VбIз CIнIз VнIз") + f"(?:{_CASE}|A)?"
_NOUN = f"{_any('LIк LIг LU')}?{_any('LAр')}?(?:{_OWNED}|{_MINE}|{_CASE})?"
_VOICE = _any("CIл VлIн Vл CIш Vш") + "?"
_PARTICIPLE = _any("GAн BAгAн CU CO CUчI COчI CIш BO BAш BAс")
_PERSON = _any("м сIн бIз сIз сIнAр")
_TENSE = _any(
    "CAт Vйт CIп Vп CIптIр VптIр DI DIм DIк сA сAм сAк сAн сAнIз сAнAр сIн чI мAк CAйIн VйIн GIчA GIлA"
)
_VERB = f"{_VOICE}(?:{_PARTICIPLE}{_NOUN}|{_any('BA')}?(?:{_TENSE}|{_any('Vй CA')}{_PERSON}?))"
_SUFFIXES = f"(?:{_NOUN}|{_VERB}){_any('BI')}?"
# Two letters are a root only as a vowel and a consonant, and before a suffix too long to be chance.
_WORD = re.compile(rf"([{_VOWEL}][^{_VOWEL}](?=...|[^{_VOWEL}].|[UO])|.{{3,}}?){_SUFFIXES}")
_SHORT = re.compile(f"[{_VOWEL}][^{_VOWEL}][иыу]")
VOICED = {"к": "г", "п": "б"}
_DEVOICED = {voiced: plain for plain, voiced in VOICED.items()}
_LONG = {"у": "U", "о": "O"}


def stem(word: str) -> str:
    root = _root(word)
    # A root may end like a suffix (кызмат, мектеп). Its bare form loses that end, so the others must too.
    if len(shorter := _root(root)) > 3:
        root = shorter
    # A suffix swallows a last vowel (сакта, сактоо) and voices a last к or п (тармак, тармагы).
    if (len(root) > 3 and root[-1] in _HARMONY) or _SHORT.fullmatch(root):
        root = root[:-1]
    return root[:-1] + _DEVOICED.get(root[-1], root[-1])


def _root(word: str) -> str:
    letters, shape = _shape(word)
    parsed = _WORD.fullmatch(shape)
    return "".join(letters[: parsed.end(1)]) if parsed else word


def _shape(word: str) -> tuple[list[str], str]:
    """The word's sounds, and the same with each vowel that could be a suffix's written as its class."""
    letters = re.findall("уу|оо|.", word)
    shape, (open_vowels, close_vowels) = "", ("", "")
    for letter in letters:
        if len(letter) > 1:
            shape += _LONG[letter[0]]
        else:
            shape += "A" if letter in open_vowels else "I" if letter in close_vowels else letter
        open_vowels, close_vowels = _HARMONY.get(letter[0], (open_vowels, close_vowels))
    return letters, shape
