// The scheduler with its cores, as the testbench of `wbsim vectors --unit chip` expects them.
// The defaults are the preset `siwb`. The cores encrypt with SPNbox-32, or with PASS_THROUGH are
// stand-ins for any cipher, which take its time and return their input.
`timescale 1ns / 1ps
module chip #(
    parameter PASS_THROUGH = 0,
    parameter CORES = 10,
    parameter IN_ORDER = 0,
    parameter INPUT_BUFFER = 1,
    parameter OUTPUT_BUFFER = 1,
    parameter BUS_BITS = 128,
    parameter BATCH_BITS = 512,
    parameter ROUND_KEY_BITS = 544,
    // For each core, core 0 lowest:
    parameter [32*CORES-1:0] BLOCK_BITS = {CORES{32'd128}},
    parameter [32*CORES-1:0] BATCH_CYCLES = {CORES{32'd212}},
    parameter [32*CORES-1:0] SETUP_CYCLES = {CORES{32'd24}}
) (
    input  wire                      clk,
    input  wire                      rst,
    input  wire [             127:0] key,
    input  wire [ROUND_KEY_BITS-1:0] round_keys,
    input  wire                      in_valid,
    output wire                      in_ready,
    input  wire                      in_last,
    input  wire [      BUS_BITS-1:0] in_data,
    input  wire [              15:0] in_core,
    input  wire [              15:0] in_blocks,
    input  wire [              31:0] in_key_id,
    output wire                      out_valid,
    input  wire                      out_ready,
    output wire                      out_last,
    output wire [      BUS_BITS-1:0] out_data,
    output wire [         CORES-1:0] busy
);
  wire [CORES-1:0] stage_valid, result_valid, result_ready;
  wire [CORES*128-1:0] stage_block;
  wire [CORES*BATCH_BITS-1:0] result;

  scheduler #(
      .CORES(CORES), .IN_ORDER(IN_ORDER), .INPUT_BUFFER(INPUT_BUFFER),
      .OUTPUT_BUFFER(OUTPUT_BUFFER), .BUS_BITS(BUS_BITS), .BATCH_BITS(BATCH_BITS),
      .BLOCK_BITS(BLOCK_BITS), .SETUP_CYCLES(SETUP_CYCLES)
  ) scheduler (
      .clk(clk), .rst(rst),
      .in_valid(in_valid), .in_ready(in_ready), .in_last(in_last), .in_data(in_data),
      .in_core(in_core), .in_blocks(in_blocks), .in_key_id(in_key_id),
      .out_valid(out_valid), .out_ready(out_ready), .out_last(out_last), .out_data(out_data),
      .stage_valid(stage_valid), .stage_block(stage_block),
      .result_valid(result_valid), .result_ready(result_ready), .result(result)
  );

  genvar c;
  for (c = 0; c < CORES; c = c + 1) begin : core
    localparam BITS = BLOCK_BITS[32*c+:32], CYCLES = BATCH_CYCLES[32*c+:32];
    wire feed_valid, done_valid;
    wire [BITS-1:0] feed_block, done_block;

    batch_register #(.BLOCK_BITS(BITS), .BATCH_BITS(BATCH_BITS), .BATCH_CYCLES(CYCLES)) joint (
        .clk(clk), .rst(rst), .busy(busy[c]),
        .stage_valid(stage_valid[c]), .stage_block(stage_block[128*c+:BITS]),
        .result_valid(result_valid[c]), .result_ready(result_ready[c]),
        .result(result[BATCH_BITS*c+:BATCH_BITS]),
        .feed_valid(feed_valid), .feed_block(feed_block),
        .done_valid(done_valid), .done_block(done_block)
    );

    if (PASS_THROUGH != 0) begin : stand_in
      assign {done_valid, done_block} = 0;
    end else if (CYCLES == 212 && ROUND_KEY_BITS == 544) begin : spnbox_32
      ftp_core core (
          .clk(clk), .rst(rst), .key(key), .round_keys(round_keys),
          .in_valid(feed_valid), .in_data(feed_block), .out_valid(done_valid), .out_data(done_block)
      );
    end else begin : other
`ifndef SYNTHESIS
      initial $fatal(1, "the example has only SPNbox-32 cores; set PASS_THROUGH for others");
`endif
    end
  end
endmodule
