"""Protocol Buffers as a link's codec."""

from .shop_pb2 import AskPrice, Price

MESSAGES = {101: AskPrice, 102: Price}


class Protobuf:
    def encode(self, message):
        return message.SerializeToString()

    def decode(self, body, *, type):
        return type.FromString(body)
