"""Requests and replies travel in an envelope: a packet with a session's second highest id."""

from enum import IntEnum
from struct import Struct

from coir.net.arrivals import Packet
from coir.net.links.traffic import OTHER

ENVELOPE = Struct(">BII")
"""The kind, the request's number and the message's packet id. The message's body follows."""


class EnvelopeKind(IntEnum):
    REQUEST = 1
    REPLY = 2
    DONE = 3
    """A reply with no message."""
    REFUSAL = 4


def unwrap(envelope: bytes) -> Packet:
    return Packet(ENVELOPE.unpack_from(envelope)[2], envelope[ENVELOPE.size :])


def id_within(envelope: bytes) -> int:
    """The packet id of the message that it carries, or OTHER if it carries none."""
    carries_message = len(envelope) >= ENVELOPE.size and envelope[0] <= EnvelopeKind.REPLY
    return ENVELOPE.unpack_from(envelope)[2] if carries_message else OTHER
