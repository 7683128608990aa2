"""Runs inside gdb. At each call of `observe`, prints the integers in scope in every frame.

A line is `= STOP DEPTH FUNCTION EXPRESSION VALUE`. What is optimized out is not printed.
"""

import gdb

MOST_STOPS, MOST_ELEMENTS = 60, 3


def integers(name, value):
    """Pointers differ between builds, and so do the unused bytes of a union."""
    kind = value.type.strip_typedefs()
    if kind.code == gdb.TYPE_CODE_STRUCT:
        for field in kind.fields():
            if field.name:
                yield from integers(f"{name}.{field.name}", value[field])
    elif kind.code == gdb.TYPE_CODE_ARRAY:
        for index in range(min(kind.range()[1] + 1, MOST_ELEMENTS)):
            yield from integers(f"{name}[{index}]", value[index])
    elif kind.code == gdb.TYPE_CODE_INT and not value.is_optimized_out:
        yield name, int(value)


def variables(frame):
    block = frame.block()
    while True:
        for symbol in block:
            is_reached = symbol.line < frame.find_sal().line
            if symbol.is_argument or (symbol.is_variable and is_reached):
                value = symbol.value(frame)
                if value.address or not value.is_optimized_out:
                    yield from integers(symbol.name, value)
        if block.function:
            return
        block = block.superblock


observe = gdb.Breakpoint("observe")
observe.silent = True
for stop in range(MOST_STOPS):
    # Ever longer strides get beyond the first loop.
    observe.ignore_count = stop // 4
    gdb.execute("continue", to_string=True)
    if not gdb.selected_inferior().pid:
        break
    frame, depth = gdb.newest_frame().older(), 0
    while frame:
        print("=", stop, depth, frame.name(), "line", frame.find_sal().line)
        for name, number in variables(frame):
            print("=", stop, depth, frame.name(), name, number)
        frame, depth = frame.older(), depth + 1
