"""What can be wrong with a log, or with the files that it came in."""

_EXPLANATIONS = {
    "unreadable": "it is not a log entry",
    "out_of_place": "another entry stands in its place",
    "altered": "its hash is not the one recorded after it",
    "appended": "it was added after the export was signed",
    "no_checkpoint": "the export ends here, without its checkpoint; it was cut, or the download did not finish",
    "bad_ending": "the export's own checkpoint, on this line, was changed",
    "cut": "a checkpoint counts this entry, but the log ends before it",
    "stale": "a kept checkpoint counts this entry, and is dated after the export; export the log again",
    "rewritten": "the log up to here is not the one that the checkpoint of {at} saw; "
    "the change is at or after entry {since}",
    "restored": "the log was restored here on {restored_at}, from a backup of {backup_at}; the checkpoint of {at} "
    "saw entries {seq} to {size} as they were before, and those are lost",
    "bad_key_change": "this change of key is not signed by the key that was in use",
    "swapped_key": "the export is not signed by the key that the log last changed to",
    "other_key": "the checkpoint of {at} is signed by the key {public_key}, "
    "and the log records no change from that key to the one that signed the export",
    "other_shop": "the checkpoint of {at} is of the shop {shop}, and the export is of {exported}",
    "bad_checkpoint": "kept checkpoint {number} was changed after it was signed",
    "empty_checkpoint": "kept checkpoint {number} counts no entry, so it would fit any log",
    "not_canonical": "it is not in the form that the log is written in, so it could be read in two ways",
    "not_a_checkpoint": "kept checkpoint {number} is not a checkpoint, nor a mail with one attached",
    "not_an_export": "the file is {what}; give the JSON Lines export as it was downloaded",
    "line_end": "its line does not end as the first one does, so the file was edited or cut",
    "blank_line": "a blank line was added here",
}


class Unsound(Exception):
    """`seq` is the first bad entry, or 0 when the fault lies with a file as a whole."""

    def __init__(self, seq: int, fault: str, /, **details: object) -> None:
        explanation = _EXPLANATIONS[fault].format_map(
            {name: printable(v) for name, v in details.items()} | {"seq": seq}
        )
        super().__init__(f"entry {seq}: {explanation}" if seq else explanation)
        self.seq = seq
        self.fault = fault


def printable(value: object) -> str:
    """Whoever made the file chose this text, and must not write to the terminal with it."""
    return ascii(str(value)[:100])[1:-1]
