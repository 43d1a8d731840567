// Joins a core to the scheduler. The scheduler stages a block a cycle, and may leave a result
// waiting. The core's ring takes a block a slot, and shows each result for one cycle only.
//
// So this register takes the batch, feeds it to the ring, and puts each result in its block's
// place. With no ring behind it, it is a stand-in core that returns its input after BATCH_CYCLES.
`timescale 1ns / 1ps
module batch_register #(
    parameter BLOCK_BITS = 128,
    parameter BATCH_BITS = 512,
    parameter BATCH_CYCLES = 212,
    parameter SLOT_CYCLES = 4  // Between two blocks that enter the ring; a power of two, from 2
) (
    input  wire                  clk,
    input  wire                  rst,
    output wire                  busy,  // From `start` to `finish`
    // The scheduler
    input  wire                  stage_valid,
    input  wire [BLOCK_BITS-1:0] stage_block,
    output reg                   result_valid,
    input  wire                  result_ready,
    output reg  [BATCH_BITS-1:0] result,
    // The ring
    output wire                  feed_valid,
    output wire [BLOCK_BITS-1:0] feed_block,
    input  wire                  done_valid,
    input  wire [BLOCK_BITS-1:0] done_block
);
  localparam COUNT_BITS = $clog2(BATCH_BITS / BLOCK_BITS + 1);
  localparam CYCLE_BITS = $clog2(BATCH_CYCLES + SLOT_CYCLES);
  localparam [CYCLE_BITS-1:0] LAST_CYCLE = BATCH_CYCLES[CYCLE_BITS-1:0] - 1'b1;

  reg [BATCH_BITS-1:0] batch;
  reg [CYCLE_BITS-1:0] cycle;
  reg [COUNT_BITS-1:0] staged, fed, done;
  assign busy = stage_valid || cycle != 0;
  wire ends = busy && cycle == LAST_CYCLE;

  // The first block goes straight on, since the ring begins in the cycle of `start`.
  wire slot_begins = cycle[$clog2(SLOT_CYCLES)-1:0] == 0;
  assign feed_valid = cycle == 0 ? stage_valid : slot_begins && fed != staged;
  assign feed_block = cycle == 0 ? stage_block : batch[BLOCK_BITS*fed+:BLOCK_BITS];

  // Likewise the last result, which comes in the cycle of `finish`.
  always @* begin
    result = batch;
    if (done_valid) result[BLOCK_BITS*done+:BLOCK_BITS] = done_block;
  end

  always @(posedge clk) begin
    batch <= result;
    if (stage_valid) batch[BLOCK_BITS*staged+:BLOCK_BITS] <= stage_block;
    if (rst) {cycle, staged, fed, done, result_valid} <= 0;
    else begin
      if (busy) cycle <= ends ? 0 : cycle + 1'b1;
      if (stage_valid) staged <= staged + 1'b1;
      if (feed_valid) fed <= fed + 1'b1;
      if (ends) {staged, fed} <= 0;
      if (done_valid) done <= done + 1'b1;
      if (stage_valid) done <= 0;
      result_valid <= ends || result_valid && !result_ready;
    end
  end
endmodule
