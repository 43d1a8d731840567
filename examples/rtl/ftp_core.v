// An FTP core for SPNbox-32 encryption: a ring of four NLT stages of four inner rounds each. The
// last stage has a fifth cycle for the dedicated linear layer and the constants.
`timescale 1ns / 1ps
module ftp_core (
    input  wire         clk,
    input  wire         rst,
    input  wire [127:0] key,         // Unused: this core has no key schedule.
    input  wire [543:0] round_keys,  // k[0] lowest
    input  wire         in_valid,
    input  wire [127:0] in_data,
    output reg          out_valid,
    output reg  [127:0] out_data
);
  localparam OUTER_ROUNDS = 10, LAST_SLOT = 4 * OUTER_ROUNDS + 2;

  reg [5:0] slot;
  reg [2:0] step;
  reg [127:0] data[0:3];
  reg [3:0] round[0:3];  // 0 in an empty stage

  // A slot has a fifth cycle from the time that the first block reaches the last stage.
  wire running = in_valid || slot != 0 || step != 0;
  wire slot_ends = step == (slot < 3 ? 3 : 4);

  function [31:0] twice(input [31:0] x);
    twice = {x[30:0], 1'b0} ^ (x[31] ? 32'h8d : 32'h0);
  endfunction

  // had(1, 2, 4, 6), then the constants of outer round r.
  function [127:0] linear_layer(input [127:0] x, input [3:0] r);
    integer j;
    for (j = 0; j < 4; j = j + 1)
      linear_layer[32*j+:32] = x[32*j+:32] ^ ({26'd0, r - 4'd1, 2'd0} + j + 1) ^
          twice(x[32*(j^1)+:32] ^ x[32*(j^3)+:32] ^ twice(x[32*(j^2)+:32] ^ x[32*(j^3)+:32]));
  endfunction

  wire [127:0] entering = (in_valid ? in_data : data[0]) ^ {4{round_keys[31:0]}};
  wire [127:0] next[0:3];

  genvar s;
  for (s = 0; s < 4; s = s + 1) begin : stage
    wire [127:0] result;
    wire [31:0] inner = 4 * s + {30'd0, step[1:0]} + 1;
    inner_round unit (
        .block(s == 0 && step == 0 ? entering : data[s]),
        .round_key(round_keys[32*inner+:32]),
        .result(result)
    );
    assign next[s] = step < 4 ? result : s == 3 ? linear_layer(data[s], round[s]) : data[s];
  end

  integer i;
  always @(posedge clk) begin
    out_valid <= 0;
    out_data  <= next[3];
    if (rst) begin
      {slot, step} <= 0;
      for (i = 0; i < 4; i = i + 1) round[i] <= 0;
    end else if (slot_ends) begin
      step <= 0;
      slot <= slot == LAST_SLOT ? 0 : slot + 1;
      for (i = 0; i < 4; i = i + 1) data[(i+1)%4] <= next[i];
      for (i = 0; i < 3; i = i + 1) round[i+1] <= round[i];
      round[0]  <= round[3] == 0 || round[3] == OUTER_ROUNDS ? 0 : round[3] + 1;
      out_valid <= round[3] == OUTER_ROUNDS;
    end else if (running) begin
      step <= step + 1;
      for (i = 0; i < 4; i = i + 1) data[i] <= next[i];
      if (in_valid) round[0] <= 1;
    end
  end
endmodule
