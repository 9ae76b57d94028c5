"""What a token or a word suggests, in any of the languages."""

import re
from functools import lru_cache

_WORD_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_ENDING = re.compile(r"(?<=...)(?:ations?|ating|ated|ates|ate|ities|ity|ions?|ing|ers?|ed|es|s|e)$")

_TOKENS = {
    "branch": "if elif elsif elseif unless",
    "exit": "return goto break continue throw raise panic abort die exit bail",
    "order": "< > <= >=",
    "test": "== != === !== is in instanceof isinstance typeof ! not",
    "logic": "&& || and or",
    "arithmetic": "+ - * / % << >> ++ -- += -= *= /= sizeof",
    "assignment": "= :=",
    "comma": ",",
    "parenthesis": "(",
    "member": ". -> :: this self $this @",
    "type": """int long short char unsigned signed size_t ssize_t double float u8 u16 u32 u64 s32 s64 uint8_t uint16_t
        uint32_t uint64_t int32_t int64_t int64 uint64 int32 uint32 uint usize off_t""",
    "keyword": """else switch case when match for while foreach do try catch except finally rescue defer new NULL null
        nil None nullptr undefined true false True False TRUE FALSE static const final public private protected inline
        extern virtual override async await pub mut var let def func function fn void bool boolean auto end then""",
}
_TOPICS = {
    "hardening": """escape sanitize sanitise sanitizer safe secure purify htmlspecialchars htmlentities validate verify
        permission csrf overflow quote canonical""",
    "escaping": """escape esc sanitize sanitise sanitizer encode quote filter strip clean purify normalize canonical
        realpath htmlspecialchars htmlentities intval basename replace prepare bind safe xss""",
    "unwrapping": "unescape decode unquote",
    "checking": "check valid validate verify ensure require allow permit trusted whitelist blacklist deny reject",
    "access": "permission perm auth authorize authenticated admin acl role access owner privilege forbidden restrict",
    "bounds": "max min limit bound overflow depth range remaining left avail capacity clamp",
    "release": "free delete destroy release close unref dispose relinquish cleanup decref",
    "reporting": "log logger debug warn warning trace info print printf println fprintf assert dcheck",
    "failing": "error err exception fail failure invalid bad illegal corrupt malformed throw fatal",
    "danger": "eval exec strcpy strcat sprintf system popen shell inner pickle unserialize rand mktemp raw unsafe",
    "settings": "config option opt setting flag default property env feature enable disable",
}
STOP_WORDS = frozenset(
    """the and for that thi with from not can via when which are befor aft through allow remot attack vulnerabil
    version user caus could may has have was been oth unspecifi issu use all return int self get set new null tru
    fals char const void str fix http com org www github src lib main java""".split()
)


def _stem(word: str) -> str:
    return _ENDING.sub("", word.lower())


_GROUP_OF_TOKEN = {token: group for group, tokens in _TOKENS.items() for token in tokens.split()}
_STEMS = {topic: set(map(_stem, words.split())) for topic, words in _TOPICS.items()}


@lru_cache(maxsize=1 << 16)
def words_of(name: str) -> frozenset[str]:
    """The stems in a name: `readHTTPHeaders` has read and head. Words that say nothing are left out."""
    return frozenset([_stem(part) for part in _WORD_PART.findall(name, 0, 200) if len(part) > 1]) - STOP_WORDS


@lru_cache(maxsize=1 << 16)
def groups_of(token: str) -> tuple[str, ...]:
    """A token's kind and, for a name, its topics."""
    if token in _GROUP_OF_TOKEN:
        return (_GROUP_OF_TOKEN[token],)
    if token[0] in "\"'":
        return ("string",)
    if token[0].isdigit():
        return ("number",)
    if not (token[0].isalpha() or token[0] in "_$"):
        return ("symbol",)
    words = words_of(token)
    return ("name", *[topic for topic, stems in _STEMS.items() if not stems.isdisjoint(words)])


def is_name(token: str) -> bool:
    return groups_of(token)[0] == "name"
