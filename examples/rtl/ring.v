// The places of the oldest entry and of the next one, in a queue of any depth. Whoever uses it
// keeps the entries. A push and a pop may fall in one cycle, even on an empty queue.
`timescale 1ns / 1ps
module ring #(
    parameter DEPTH = 2,
    parameter PLACE_BITS = DEPTH > 1 ? $clog2(DEPTH) : 1
) (
    input  wire                  clk,
    input  wire                  rst,
    input  wire                  push,
    input  wire                  pop,
    output reg  [PLACE_BITS-1:0] head,
    output reg  [PLACE_BITS-1:0] tail,
    output wire                  empty,
    output wire                  full
);
  localparam [PLACE_BITS-1:0] LAST = DEPTH[PLACE_BITS-1:0] - 1'b1;

  reg grew;  // Tells a full queue from an empty one.
  assign empty = head == tail && !grew;
  assign full  = head == tail && grew;

  always @(posedge clk)
    if (rst) {head, tail, grew} <= 0;
    else begin
      if (push) tail <= tail == LAST ? 0 : tail + 1'b1;
      if (pop) head <= head == LAST ? 0 : head + 1'b1;
      if (push != pop) grew <= push;
    end
endmodule
