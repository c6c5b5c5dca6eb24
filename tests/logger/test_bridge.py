import logging
import threading


def in_a_thread(work):
    thread = threading.Thread(target=work)
    thread.start()
    thread.join()


def test_standard_records_flow_in_under_their_own_names_and_levels(rig, variables):
    library = logging.getLogger("library.http")
    library.debug("hidden")
    library.info("got %d", 200, extra={"host": "example.org", "token": "abc"})
    variables["log.levels.library"] = "debug"
    library.debug("shown")
    logging.getLogger("other").debug("hidden")
    library.critical("down", exc_info=ValueError("bad"))
    assert [record[1:] for record in rig.logger.ring] == [
        ("info", "library.http", "got 200", {"host": "example.org", "token": "***"}, ""),
        ("debug", "library.http", "shown", {}, ""),
        ("error", "library.http", "down", {}, "ValueError: bad"),
    ]


def test_the_last_engine_leaves_logging_as_it_was(project):
    root = logging.getLogger()
    before = root.level, list(root.handlers)
    first, second = project.start(overrides={"log.level": "trace"}), project.start()
    assert len(root.handlers) == len(before[1]) + 1
    root.info("both")
    first.close()
    root.info("one")
    second.close()
    assert (len(first.logger.ring), len(second.logger.ring)) == (1, 2)
    assert (root.level, root.handlers) == before


def test_records_from_other_threads_wait_for_the_main_thread(project, rig, capsys):
    in_a_thread(lambda: (logging.getLogger("worker").warning("one"), rig.logger.info("two")))
    assert (len(rig.logger.ring), capsys.readouterr().err, project.user.exists()) == (0, "", False)
    rig.step()
    assert len(rig.logger.ring) == 2
    in_a_thread(lambda: rig.logger.info("three"))
    rig.logger.info("four")
    in_a_thread(lambda: rig.logger.info("five"))
    rig.close()
    assert [record.message for record in rig.logger.ring] == ["one", "two", "three", "four", "five"]


def test_a_flood_from_another_thread_is_bounded_and_counted(project):
    rig = project.start(overrides={"log.console.level": "off", "log.file.level": "off"})
    in_a_thread(lambda: [rig.logger.info("flood") for _ in range(10_007)])
    rig.step()
    assert rig.logger.ring[-1].fields == {"dropped": 7}
