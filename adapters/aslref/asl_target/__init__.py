"""The PTO specification, run by ASLRef, as a pipe target. See docs/aslref.md."""


class TargetError(Exception):
    """Nothing can be answered; the message says why."""
