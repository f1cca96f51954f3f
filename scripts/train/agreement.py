"""Phrasings are written about "he"; this bends their marked words to whoever a sentence is about."""

SPEAKERS = {"he": 42, "she": 44, "they": 6, "me": 8}  # with their weights

_IRREGULAR = {
    "he": ("she", "they", "I"),
    "him": ("her", "them", "me"),
    "his": ("her", "their", "my"),
    "he's": ("she's", "they're", "I'm"),
    "'s": ("'s", "'re", "'m"),
    "he'd": ("she'd", "they'd", "I'd"),
    "he'll": ("she'll", "they'll", "I'll"),
    "himself": ("herself", "themselves", "myself"),
    "is": ("is", "are", "am"),
    "isn't": ("isn't", "aren't", "am not"),
    "was": ("was", "were", "was"),
    "wasn't": ("wasn't", "weren't", "wasn't"),
    "has": ("has", "have", "have"),
    "hasn't": ("hasn't", "haven't", "haven't"),
    "doesn't": ("doesn't", "don't", "don't"),
}


def agree(word: str, speaker: str) -> str:
    if speaker == "he":
        return word
    if word in _IRREGULAR:
        return _IRREGULAR[word][list(SPEAKERS).index(speaker) - 1]
    if speaker == "she":
        return word
    if word.endswith("ies"):
        return f"{word[:-3]}y"
    return word[:-2] if word.endswith(("ches", "shes", "sses", "oes", "xes")) else word[:-1]
