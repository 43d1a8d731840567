import signal
import subprocess
import sys

import pytest

# The thread can print only if the call has let go of the interpreter's lock.
PROGRAM = """
import signal, threading, wbsim
signal.signal(signal.SIGINT, signal.default_int_handler)
endless = {{"workload.packets": 10**11}}
threading.Timer(0.5, lambda: print("running", flush=True)).start()
try:
    wbsim.{call}
except KeyboardInterrupt:
    print(wbsim.run("pattern-9")["cycles"])
"""


@pytest.mark.parametrize(
    "call",
    [
        'run("tenants", set=endless)',
        'run("tenants", set=endless, fidelity="cycle")',
        'run("tenants", set=endless, arbiter=lambda cycle, heads: heads[0])',
        'sweep("tenants", set=endless, vary={"clock_mhz": range(700, 800)})',
        'capacity("tenants", set=endless)',
        'explain("tenants", set=endless)',
    ],
)
def test_ctrl_c_stops_a_long_call_and_the_next_one_works(call):
    arguments = [sys.executable, "-c", PROGRAM.format(call=call)]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as child:
        try:
            assert child.stdout.readline() == "running\n"
            child.send_signal(signal.SIGINT)
            assert child.communicate(timeout=120)[0] == "2780\n"
        finally:
            child.kill()
