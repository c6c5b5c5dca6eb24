"""Coir: a whole engine and a whole server, each stepped."""

from benchmarks.net import workloads
from coir import EngineSystem, Server


class Tcp(workloads.Messages):
    scheme = "tcp"
    session = False

    def connect(self) -> None:
        self.server = Server(user_dir=self.folder)
        self.engine = EngineSystem(render=False, user_dir=self.folder)
        url = self.server.listen(f"{self.scheme}://{workloads.HOST}:0", session=self.session)
        self.link = self.engine.net.connect(url, session=self.session)
        self.turn_until(lambda: self.link.state == "up" and self.server.peers)
        for id in workloads.IDS:
            self.server.peers[0].on(id, self.got.append)

    def send(self) -> None:
        send = self.link.send
        for id, body in self.messages:
            send(id, body)

    def turn(self) -> None:
        self.engine.step()
        self.server.step()

    def close(self) -> None:
        self.engine.close()
        self.server.close()


class TcpMixed(Tcp):
    mixed = True


class TcpSession(Tcp):
    session = True


class ReliableUdp(Tcp, workloads.Datagrams):
    scheme = "quic"
