"""The set phrases that ask for confidence. They are found before parsing, so that no model decides who may hear."""

from notes_connector.core.regexes import regex


def _any(*patterns: str) -> str:
    return f"(?:{'|'.join(patterns)})"


_IT = r"(?:this|that|it)(?: one| bit| part)?"
_SECRET = r"(?:(?:a|top|strictly|very|all) )*(?:private|secret|confidential|hush[ -]hush|between (?:us|you and me))"
_IS_SECRET = rf"(?:['’]?s| is| was| should be| should stay| stays) {_SECRET}"
_PRIVATELY = r"(?:p(?:ri|ir)vat(?:ely|ly|ley|elly)|prviately|confidentially)"
_IN_PRIVATE = r"in (?:private|(?:strict(?:est)? )?confidence)"
_ANYONE = r"(?:any ?(?:one|body)(?: else)?|a soul)"
_TAG = r"(?:(?<![\w/])# ?|hash ?tag )(?:private|secret|confidential)(?![\w/-])"
_PREFACE = _any(_TAG, "(?:just )?between you and me", "off the record", "for my eyes only")
_REQUEST = _any(
    _PREFACE,
    rf"(?:keep|make|mark|set|move|file|put|save|store|treat) {_IT}(?: as| to| under| in)? (?:{_SECRET}|{_PRIVATELY})",
    rf"keep {_IT} (?:to yourself|under wraps|under your hat)|(?:keep|mark(?: as)?) private",
    rf"(?:do ?n['’o]?t|never) (?:(?:tell|share|repeat|mention) {_IT} (?:to|with)|tell) {_ANYONE}",
    rf"(?:do ?n['’o]?t|never) let {_ANYONE} know",
    rf"(?:no ?body|no[ -]one)(?: else)? (?:must|should|can|is to) know(?: about)?(?: {_IT})?",
)
# These mean it only where they stand apart: "that's a secret recipe" asks for nothing.
_APART = _any(
    _REQUEST,
    rf"(?:this|that){_IS_SECRET}|(?:do ?n['’o]?t|never) (?:share|repeat) {_IT}|keep {_IT} (?:quiet|hidden)",
    rf"{_PRIVATELY}|{_IN_PRIVATE}|private|confidential|(?:just )?between us",
)
_PADDING = r"(?:(?:oh|oops|no|wait|actually|sorry|and|but|so|ok|okay|please|shh+|can you|could you)\b[ ,.!]*)*"
# These need no mark after them, as speech has none.
_LEAD_IN = _any(
    _PREFACE,
    r"(?:(?:make|take|add) a )?(?:private|confidential|secret) note\b(?! (?:called|named|titled|for)\b)",
    rf"(?:remember|note) (?:{_PRIVATELY}|{_IN_PRIVATE}|secretly)|secretly (?:remember|note)",
    rf"{_PRIVATELY}(?![ -](?:owned|held|run|educated|funded))",
)

_MARK = regex(rf"(?i)(?<!\w)(?:{_REQUEST}\b|{_IT}{_IS_SECRET}(?:\W*$|[,:;.!]))")
_OPENING = regex(
    rf"(?i)\(?{_PADDING}(?:{_LEAD_IN}\b|(?:{_APART}|it{_IS_SECRET})(?:,? please)?(?= ?[,:;.!)–—]| - | but |$))"
    r"(?:[ ,:;.!)–—-]+(?:(?:but|that) )?|$)"
)
# With no mark before it, "keep it private" may be what somebody wants to do, so only a tag is cut off then.
_CLOSING = regex(
    rf"(?i)(?:(?: ?[,;.!(–—]+ ?| - | (?=but ))(?:{_PADDING}{_APART})| {_TAG})(?:,? (?:please|though|ok|okay))?[ ).!]*$"
)
_LONGEST_CLOSING = 120  # characters


def without_secrecy(text: str) -> tuple[str, bool]:
    """The message less any such phrase at either end, and whether it has one anywhere."""
    rest = whole = text.strip()
    for _ in range(2):  # "this is private, don't tell anyone: ..."
        if opening := _OPENING.match(rest):
            rest = rest[opening.end() :]
        if closing := _CLOSING.search(rest, max(0, len(rest) - _LONGEST_CLOSING)):
            rest = rest[: closing.start()]
    return (rest, True) if rest != whole else (text, bool(_MARK.search(text)))
