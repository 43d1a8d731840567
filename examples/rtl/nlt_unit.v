// An NLT unit for SPNbox-32 encryption: one inner round a cycle, with a registered result.
`timescale 1ns / 1ps
module nlt_unit (
    input  wire         clk,
    input  wire         rst,
    input  wire         in_valid,
    input  wire [127:0] in_data,
    input  wire [ 31:0] in_key,
    output reg          out_valid,
    output reg  [127:0] out_data
);
  wire [127:0] result;
  inner_round round (.block(in_data), .round_key(in_key), .result(result));

  always @(posedge clk) begin
    out_valid <= in_valid && !rst;
    out_data  <= result;
  end
endmodule
