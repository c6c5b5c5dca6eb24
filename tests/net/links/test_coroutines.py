from coir import Flow, RefusedError, RequestError
from tests.net.rig import Chat, Login, Welcome


def test_a_request_is_awaited_for_its_reply_or_its_failure(client, server, session):
    def admit(peer, login):
        if login.password != "right":
            raise RefusedError("wrong password")
        return Welcome(login.account)

    async def log_in():
        try:
            await session.request(Login("ann", "guess"))
        except RequestError as error:
            return error.reason, await session.request(Login("ann", "right"))

    server.answer(Login, admit)
    task = client.start_task(log_in())
    server.run_until(lambda: task.done, client)
    assert task.result == ("wrong password", Welcome("ann"))


def test_a_covered_flow_s_link_runs_on_and_only_its_own_listeners_rest(client, server, url):
    server.answer(Chat, lambda peer, chat: chat)
    lobby, always, on_top = client.flows.run(Flow), [], []
    link = client.net.connect(url, session=True, owner=lobby)
    server.on(8, lambda peer, body: peer.send(8, body))
    link.on(7, on_top.append, owner=lobby)
    link.on(8, always.append)

    async def ask():
        return await link.request(Chat("hi"), owner=lobby)

    task = client.start_task(ask(), owner=lobby)
    client.flows.push(Flow)
    link.send(7, b"missed")
    link.send(8, b"heard")
    server.run_until(lambda: always, client)
    assert not task.done
    client.flows.pop()
    link.send(7, b"back")
    server.run_until(lambda: on_top, client)
    assert (always, on_top, task.result) == ([b"heard"], [b"back"], Chat("hi"))
