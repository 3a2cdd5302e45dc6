#!/usr/bin/python3
"""What only the testbench knows: interrupts, platform traps, devices and clocks."""

from pathlib import Path

from harness import avs, contains, main
from programs import (A0, A1, A2, BASE, DATA, NEVER_RUN, as_text, build, changed, check, loads,
                      sample, traps, without, writes)

SYSTEM, STOP = ("C.BSTART.SYS FALL", {}), ("C.BSTOP", {})
TAKEN_AT, HANDLER, PLACE = BASE + 16, BASE + 20, 5


def interrupted(event, trap_number, argument):
    """A handler reads TRAPNO and TRAPARG0, where the event took the place of an instruction."""
    records = build(("lui 1, ->a1", writes(A1, BASE)), ("addi a1, 20, ->a1", writes(A1, HANDLER)),
                    SYSTEM, ("ssrset a1, 0xf01", {}), STOP, ("addi zero, 1, ->a0", NEVER_RUN),
                    SYSTEM, ("ssrget 0xf02, ->a0", writes(A0, trap_number)),
                    ("ssrget 0xf03, ->a2", writes(A2, argument)), STOP)
    records = changed(records, PLACE - 1, next_pc=TAKEN_AT)
    return [*records[:PLACE], {"pc": TAKEN_AT} | event, *records[PLACE:]]


def test_an_interrupt_is_taken_where_the_trace_says():
    records = interrupted({"event": "interrupt", "id": 3}, 3 << 62 | 44, 3)
    contains(check(records), "given, interrupts: 1\n")
    contains(check(changed(records, PLACE, id=2), status=1), "wb_data: the model has 0x2")
    contains(check(changed(records, PLACE, pc=BASE + 4), status=1), "pc of the interrupt")
    check(records[:PLACE] + records[PLACE + 1:], status=1)
    check(without(records[:PLACE - 1], "next_pc") + records[PLACE:], "--loose-markers")
    contains(check(changed(records, PLACE, id=2**32), status=2), "ID is 0 to 63")
    contains(check(changed(records, PLACE, id=None), status=2), "jsonl:6: the event lacks id")


def test_a_page_fault_needs_its_event():
    event = {"event": "platform_trap", "trap_cause": 35, "traparg0": DATA}
    records = interrupted(event, 1 << 62 | 35, DATA)
    contains(check(records), "given, platform traps: 1\n")
    contains(check(changed(records, PLACE, trap_cause=4), status=2), "trap 4 is not a page fault")
    plain = records[:PLACE] + [{"pc": TAKEN_AT} | traps(35, DATA)] + records[PLACE + 1:]
    contains(check(plain, status=3), "hand it over as an interrupt or a platform trap")


def polling(first, second):
    return build(("lui 2, ->a0", writes(A0, DATA)),
                 ("lbi [a0, 0], ->a1", loads(DATA, 1, 0x80) | writes(A1, first)),
                 ("lbi [a0, 0], ->a2", loads(DATA, 1, 7) | writes(A2, second)))


def test_values_of_a_device_wait_for_their_loads():
    values = [{"event": "device", "addr": DATA, "size": 1, "data": data} for data in (0x80, 7)]
    records = polling(2**64 - 0x80, 7)
    check(records, status=1)
    contains(check(values + records), "given, values of devices: 2\n")
    check(values[::-1] + records, status=1)
    check(values + polling(0x80, 7), status=1)
    contains(check(values * 33 + records, status=2), "no load has retired with them")
    contains(check([values[0] | {"size": 9}], status=2), "1 to 8 bytes")


def test_a_range_of_devices_takes_the_data_and_checks_the_rest():
    device = ["--device", f"{DATA}:1"]
    contains(check(polling(2**64 - 0x80, 7), *device), "unchecked, loads from devices: 2\n")
    check(polling(0x80, 7), *device, status=1)
    check(polling(2**64 - 0x80, 7), "--device", f"{DATA + 1}:8", status=1)
    for text in ("0x2000", "0x2000:0", "x:1"):
        contains(check([], "--device", text, status=2), "--device")


def test_a_load_taken_on_trust_is_no_compared_value():
    records = without(polling(2**64 - 0x80, 7), "wb_data", "mem_wdata")
    contains(check(records, "--device", f"{DATA}:1", status=3), "no value was compared")


def test_another_master_writes_memory():
    records = polling(2**64 - 0x80, 7)
    first, second = ({"event": "memory", "addr": DATA, "size": 1, "data": n} for n in (0x80, 7))
    check([first, *records[:2], second, *records[2:]])
    check([first, second, *records], status=1)


def test_clocks_that_are_given_are_checked():
    for address, value in ((0x10, 500), (0xf20, 500), (0xc00, 900)):
        records = build(SYSTEM, (f"ssrget {address}, ->a0", writes(A0, value)), STOP)
        records.insert(1, {"event": "clocks", "time": 500, "cycles": 900})
        assert "open values" not in check(records)
        check(changed(records, 2, wb_data=value + 1), status=1)


def test_a_check_goes_on_from_its_checkpoint():
    values = [{"event": "device", "addr": DATA, "size": 1, "data": data} for data in (0x80, 7)]
    records = values + polling(2**64 - 0x80, 7)
    contains(check(records, "--save", "saved", "--save-at", 4), "begins with line 5\n")
    contains(check(records[4:], "--restore", "saved"), "7 instructions agree")
    check(changed(records, 4, wb_data=8)[4:], "--restore", "saved", status=1)
    check(records[3:], "--restore", "saved", status=1)
    contains(check(records, "--save", "late", "--save-at", 99, status=3), "no checkpoint")
    assert not Path("late").exists()


def test_a_check_starts_from_a_checkpoint_of_sim():
    records = sample()
    avs("sim", "--steps", 6, "--save", "saved", "program.elf", status=3)
    contains(check(records[6:], "--restore", "saved"), "13 instructions agree")
    whole = Path("saved").read_bytes()
    for damaged, cause in ((whole[:-40], "damaged"),
                           (as_text(records).encode(), "not a checkpoint"),
                           (whole[:20] + b"\1" + whole[21:], "another version"),
                           *((whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1:], "damaged")
                             for at in range(100, len(whole) - 4, len(whole) // 20))):
        Path("damaged").write_bytes(damaged)
        contains(check(records[6:], "--restore", "damaged", status=2), cause)


main(globals())
