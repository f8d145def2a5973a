"""What staff call a payee by their trade, so that "المندوب" finds one who is listed as a courier."""

from merchants.text import fold

_TRADES = (
    "courier couriers delivery deliveries shipping driver مندوب مندوبة توصيل شحن سائق",
    "designer designers design مصمم مصممة تصميم",
    "contractor contractors freelancer مقاول متعاقد متعاقدة",
    "software برمجيات برامج",
    "hosting استضافة",
    "marketing marketer advertising مسوق مسوقة تسويق اعلانات",
    "accountant accounting bookkeeper محاسب محاسبة",
    "photographer photography مصور مصورة تصوير",
    "printer printing مطبعة طباعة",
    "cleaner cleaning تنظيف نظافة",
    "landlord rent مؤجر ايجار",
)
_ATTACHED = ("", "ال", "لل", "ل")
_TRADE_OF = {
    attached + fold(word): words.partition(" ")[0]
    for words in _TRADES
    for word in words.split()
    for attached in _ATTACHED
}
# In "the delivery company", only the trade tells one payee from another.
_FIRMS = frozenset(map(fold, ("company", "firm", "شركة", "مؤسسة", "مكتب")))


def by_trade(text: str) -> str:
    """The text with one word for each trade, in whichever language it was named."""
    return " ".join(_TRADE_OF.get(word, word) for word in fold(text).replace("-", " ").split() if word not in _FIRMS)
