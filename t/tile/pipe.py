"""Runs blocks on a pipe target, and reads back what they may have changed."""

import subprocess

from blocks import MEMBERS, MEMORY

RESULT_TILES = [16, 17, 32, 48]


def exchange(command, programs):
    """For each list of requests, the list of (status, value, text). Undefined bits give None."""
    requests = [request for program in programs for request in program]
    text = "".join(f"{number:x} {verb} {name} {index:x} {value:x}\n"
                   for number, (verb, name, index, value) in enumerate(requests, 1))
    done = subprocess.run(command, shell=True, input=text, stdout=subprocess.PIPE, text=True,
                          check=True)
    fields = [line.partition("@pto ")[2].split(maxsplit=3) + [""]
              for line in done.stdout.splitlines() if "@pto " in line]
    assert len(fields) == len(requests), f"{len(fields)} replies to {len(requests)} requests"
    replies = ((status, None if "x" in value else int(value, 16), text)
               for _, status, value, text, *_ in fields)
    return [[next(replies) for _ in program] for program in programs]


def places(block):
    """The tiles that a block could write."""
    return ([("tile", number) for number in [len(block.sources), *RESULT_TILES]]
            + [("shared", number) for number in range(len(block.shared))])


def summary_reads(block):
    """The flags, the memory and the descriptors."""
    return ([("get", "sysreg", 0x20, 0)]
            + [("get", "mem64", address, 0) for address in MEMORY if block.memory]
            + [("get", f"{kind}.{member}", number, 0) for kind, number in places(block)
               for member in MEMBERS if member == "capacity" or number not in block.others])


def element_reads(block, summary):
    """The valid region of each such tile, with a row and a column of padding."""
    values = {request[1:3]: reply[1] for request, reply in zip(summary_reads(block), summary)}
    return [("get", f"{kind}.element", number << 32 | row << 16 | column, 0)
            for kind, number in places(block) if values.get((f"{kind}.valid_rows", number))
            for row in range(min(values[f"{kind}.valid_rows", number], 16) + 1)
            for column in range(min(values[f"{kind}.valid_columns", number], 16) + 1)]


def with_reads(command, blocks):
    """(block, reads) for each block whose tiles the target can set."""
    programs = [[*block.setup(), *block.steps(), *summary_reads(block)] for block in blocks]
    return [(block,
             summary_reads(block) + element_reads(block, replies[-len(summary_reads(block)):]))
            for block, replies in zip(blocks, exchange(command, programs))
            if all(reply[0] == "ok" for _, reply in zip(block.setup(), replies))]
