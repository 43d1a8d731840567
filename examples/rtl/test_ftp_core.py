"""A cocotb test of ftp_core.v under Icarus, with the wbsim package as its model.

The model gives the round keys, the ciphertexts and the cycles of a batch. Run it with pytest.
"""

import random
from pathlib import Path

import cocotb
import pytest
import wbsim
from cocotb.clock import Clock
from cocotb.triggers import FallingEdge
from cocotb_tools.check_results import get_results
from cocotb_tools.runner import get_runner

RTL = Path(__file__).resolve().parent
CHIP = {"cores": [{"cipher": "spnbox-32"}]}
# The ring takes a block in each of its first slots, which are this long.
SLOT_CYCLES = 4
SEED = 1


def modelled_cycles():
    """From the start of a full batch until its last result is ready."""
    log = wbsim.run(CHIP, trace={"core": [0]}, packet_log=True).packet_log
    return log["finish"][0] - log["start"][0]


async def run_batch(dut, blocks):
    """The results that the core gives in the modelled time, and the cycle of the last."""
    results, last_cycle = [], None
    entering = {SLOT_CYCLES * place: block for place, block in enumerate(blocks)}
    for cycle in range(modelled_cycles()):
        dut.in_valid.value = cycle in entering
        dut.in_data.value = int.from_bytes(entering.get(cycle, b""), "little")
        await FallingEdge(dut.clk)
        if dut.out_valid.value:
            results.append(dut.out_data.value.to_unsigned().to_bytes(16, "little"))
            last_cycle = cycle + 1
    return results, last_cycle


@cocotb.test()
async def full_batches_under_random_keys(dut):
    draw = random.Random(SEED)
    Clock(dut.clk, 2, unit="ns").start(start_high=True)
    dut.rst.value, dut.in_valid.value = 1, 0
    for _ in range(2):
        await FallingEdge(dut.clk)
    dut.rst.value = 0

    for _ in range(3):
        cipher = wbsim.Cipher("spnbox-32", draw.randbytes(16))
        dut.round_keys.value = int.from_bytes(cipher.round_keys, "little")
        blocks = [draw.randbytes(16) for _ in range(4)]
        results, cycles = await run_batch(dut, blocks)
        assert results == [cipher.encrypt(block) for block in blocks]
        assert cycles == modelled_cycles()


@pytest.mark.parametrize(("modulus", "failures"), [("32'h8d", 0), ("32'h8c", 1)], ids=["as written", "planted fault"])
def test_ftp_core(tmp_path, monkeypatch, modulus, failures):
    core = tmp_path / "ftp_core.v"
    core.write_text((RTL / "ftp_core.v").read_text().replace("32'h8d", modulus))
    # Under pytest, cocotb's runner would exit at a failure rather than count it.
    monkeypatch.delenv("PYTEST_CURRENT_TEST")
    runner = get_runner("icarus")
    runner.build(sources=[core, RTL / "inner_round.v"], hdl_toplevel="ftp_core", build_dir=tmp_path)
    results = runner.test(test_module=Path(__file__).stem, hdl_toplevel="ftp_core")
    assert get_results(results) == (1, failures)
