"""Text that people really type, and that `str.isprintable` refuses."""

AS_TYPED = {
    "joined emoji": "👩\u200d💻",
    "newer than Python": "\U0001fa77\U0001faea",
    "rainbow flag": "🏳\ufe0f\u200d🌈",
    "country": "🇪🇸",
    "Scotland": "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
    "Persian": "علی\u200cرضا",
    "wide space": "山田\u3000花子",
}
