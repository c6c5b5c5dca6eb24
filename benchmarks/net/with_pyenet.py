"""ENet: reliable packets on one channel. It too packs them into datagrams, and does not encrypt."""

import enet

from benchmarks.net import workloads


class ReliableUdp(workloads.Datagrams):
    def connect(self) -> None:
        self.handlers = dict.fromkeys(workloads.IDS, self.got.append)
        self.server = enet.Host(enet.Address(workloads.HOST.encode(), 0), 1, 1, 0, 0)
        self.client = enet.Host(None, 1, 1, 0, 0)
        self.peer = self.client.connect(enet.Address(workloads.HOST.encode(), self.server.address.port), 1)
        self.turn_until(lambda: self.peer.state == enet.PEER_STATE_CONNECTED)

    def send(self) -> None:
        send, packet, reliable = self.peer.send, enet.Packet, enet.PACKET_FLAG_RELIABLE
        for id, body in self.messages:
            send(0, packet(id.to_bytes(2) + body, reliable))

    def turn(self) -> None:
        handlers, receive = self.handlers, enet.EVENT_TYPE_RECEIVE
        for service in (self.client.service, self.server.service):
            while kind := (event := service(0)).type:
                if kind == receive:
                    data = event.packet.data
                    handlers[data[0] << 8 | data[1]](data[2:])
