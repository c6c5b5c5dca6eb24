"""Each reader of a change log sees every change once, whatever the other readers do."""

from hypothesis import given, strategies as st

from coir.render.table import BLOCK, ChangeReader, TrackedArray, flags_of

STEPS = st.tuples(st.sampled_from(["write", "write", "read", "read", "grow"]), st.integers(0, 2))


@given(st.lists(STEPS, max_size=30))
def test_a_reader_gets_exactly_what_was_written_since_its_last_read(steps):
    table, readers = TrackedArray(3 * BLOCK, 1, float), [ChangeReader() for _ in range(3)]
    unread = [{0, 1, 2} for _ in readers]
    for step, number in steps:
        if step == "write":
            table.mark(number * BLOCK, number * BLOCK + 1)
            unread = [blocks | {number} for blocks in unread]
        elif step == "grow":
            table = TrackedArray(len(table.values) + BLOCK, 1, float)
            unread = [set(range(len(table.changed))) for _ in readers]
        else:
            assert readers[number].has_changes(table, BLOCK, 2 * BLOCK) == (1 in unread[number])
            assert set(flags_of(readers[number].take(table)).nonzero()[0]) == unread[number]
            unread[number] = set()


def test_a_late_read_of_a_replaced_table_does_not_reach_a_reader_of_the_new_one():
    old, new = TrackedArray(BLOCK, 1, float), TrackedArray(2 * BLOCK, 1, float)
    early, late = ChangeReader(), ChangeReader()
    early.take(old)
    old.mark(0, 1)
    early.take(new)
    late.take(old)
    assert early.take(new) == b""
