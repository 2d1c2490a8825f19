"""Bytes to text, as editors and spreadsheets save it."""

from agents.support.errors import InputError


def decoded(data: bytes) -> str:
    from charset_normalizer import from_bytes

    # A map looks like noise to the statistics, so they get one character to judge and no power to refuse.
    encodings = ["utf_8", "utf_16", "utf_32", "cp1252"]
    text = from_bytes(data, 1, 1, 99.0, encodings, preemptive_behaviour=False, language_threshold=2.0).best()
    if text is None or "\0" in str(text):
        raise InputError(
            "is not a PNG picture, an .xlsx, .npy or .npz file, or text in UTF-8, UTF-16 or Windows-1252"
        )
    return str(text)


def with_plain_newlines(text: str) -> str:
    text = text.removeprefix("\ufeff")
    for ending in ("\r\r\n", "\r\n", "\r"):  # Python's csv module can write the first on Windows
        text = text.replace(ending, "\n")
    return text
