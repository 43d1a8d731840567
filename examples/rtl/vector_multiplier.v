// The vector multiplier: a product in each lane, FOLD_BITS bits of b a cycle, lowest first.
// The defaults are those of `wbsim vectors --unit vmm --cipher spnbox-32`.
`timescale 1ns / 1ps
module vector_multiplier #(
    parameter MONTGOMERY = 1,  // UpWB's, which gives a * b * x^-M. With 0, SiWB's: a * b
    parameter LANES = 4,
    parameter M = 32,
    parameter [M-1:0] MODULUS = 'h8d,  // Without its top bit
    parameter FOLD_BITS = 4  // Divides M
) (
    input  wire               clk,
    input  wire               rst,
    input  wire               in_valid,
    input  wire [LANES*M-1:0] in_data,
    input  wire [LANES*M-1:0] in_factor,
    output wire               out_valid,
    output wire [LANES*M-1:0] out_data
);
  localparam CYCLES = M / FOLD_BITS;

  // Bit n is high in the cycle after step n of a product.
  reg [CYCLES-1:0] stepped;
  always @(posedge clk) stepped <= rst ? 0 : in_valid ? 1 : stepped << 1;
  assign out_valid = stepped[CYCLES-1];

  genvar l;
  for (l = 0; l < LANES; l = l + 1) begin : lane
    reg [M-1:0] a, b, c, next_a, next_b, next_c;
    integer row;
    always @* begin
      {next_a, next_b, next_c} =
          in_valid ? {in_data[M*l+:M], in_factor[M*l+:M], {M{1'b0}}} : {a, b, c};
      for (row = 0; row < FOLD_BITS; row = row + 1) begin
        if (next_b[0]) next_c = next_c ^ next_a;
        next_b = next_b >> 1;
        if (MONTGOMERY != 0) next_c = (next_c >> 1) ^ (next_c[0] ? {1'b1, MODULUS[M-1:1]} : 0);
        else next_a = (next_a << 1) ^ (next_a[M-1] ? MODULUS : 0);
      end
    end
    always @(posedge clk) {a, b, c} <= {next_a, next_b, next_c};
    assign out_data[M*l+:M] = c;
  end
endmodule
