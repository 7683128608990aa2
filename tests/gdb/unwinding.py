"""Runs inside gdb. Steps through a program, and unwinds one frame at every instruction.

The registers that gdb recovers must be those with which the function was entered.
"""

import gdb

MOST_STEPS = 1500
ARCHITECTURE = gdb.selected_inferior().architecture().name()
IS_ARM, IS_ALPHA = "arm" in ARCHITECTURE, "alpha" in ARCHITECTURE
RETURN_ADDRESS = "lr" if IS_ARM else "ra"
PRESERVED = (
    [f"r{n}" for n in range(4, 12)] + [f"d{n}" for n in range(8, 16)] if IS_ARM
    else [f"s{n}" for n in range(6)] + ["fp"] + [f"f{n}" for n in range(2, 10)] if IS_ALPHA
    else [f"s{n}" for n in range(1, 12)] + ["fp"] + [f"fs{n}" for n in range(12)]
)


def outermost_inlined(frame):
    while frame.type() == gdb.INLINE_FRAME:
        frame = frame.older()
    return frame


def state(frame, address):
    registers = {name: frame.read_register(name).format_string(format="x") for name in PRESERVED}
    return {"pc": int(address) & ~1, "sp": int(frame.read_register("sp")), **registers}


def is_ours(frame):
    function = frame.function()
    return function and "dagcc" in (function.symtab.producer or "")


def run_to(address):
    gdb.Breakpoint(f"*{address}", internal=True, temporary=True).silent = True
    gdb.execute("continue", to_string=True)


gdb.execute("set backtrace past-main on")
gdb.execute("set suppress-cli-notifications on")
run_to("&main")
callers, steps, previous = [], 0, None
while steps < MOST_STEPS and gdb.selected_inferior().pid:
    frame = outermost_inlined(gdb.newest_frame())
    here, stack = frame.pc(), int(frame.read_register("sp"))
    link = int(frame.read_register(RETURN_ADDRESS))
    if callers and (here, stack) == (callers[-1]["pc"], callers[-1]["sp"]):
        callers.pop()
        if not callers:
            break
    elif previous is None or (link - previous in (2, 4) and here != link):
        callers.append(state(frame, link))
    previous = here
    if not is_ours(frame):
        # Alpha's division routines return through another register.
        is_called = link == callers[-1]["pc"]
        run_to(link if is_called or not IS_ALPHA else int(frame.read_register("t9")))
        continue
    found = state(frame.older(), frame.older().pc())
    if wrong := [name for name in found if found[name] != callers[-1][name]]:
        where = gdb.execute("x/i $pc", to_string=True).strip()
        raise AssertionError(f"{', '.join(wrong)} unwound wrongly at {where}")
    steps += 1
    gdb.execute("stepi", to_string=True)
print("unwound at", steps, "instructions")
