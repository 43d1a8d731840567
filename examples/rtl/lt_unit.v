// An LT unit for SPNbox-32: the product with had(1, 2, 4, 6), a diagonal at a time on the vector
// multiplier. Its vectors are those of `wbsim vectors --unit lt --cipher spnbox-32 --lt-units 1`.
`timescale 1ns / 1ps
module lt_unit (
    input  wire         clk,
    input  wire         rst,
    input  wire         in_valid,
    input  wire [127:0] in_data,
    output wire         out_valid,
    output wire [127:0] out_data
);
  // Lane j of diagonal d holds M[j+d][j].
  function [127:0] entries(input [1:0] d);
    case (d)
      0: entries = {4{32'd1}};
      1: entries = {2{32'd6, 32'd2}};
      2: entries = {4{32'd4}};
      3: entries = {2{32'd2, 32'd6}};
    endcase
  endfunction

  reg [1:0] diagonal;  // The next one
  reg [127:0] rotating, sum;
  wire multiplied;
  wire [127:0] product;
  wire [127:0] operand = in_valid ? in_data : rotating;
  wire begins = in_valid || multiplied && diagonal != 0;

  vector_multiplier #(.MONTGOMERY(0)) multiplier (
      .clk(clk), .rst(rst), .in_valid(begins), .in_data(operand), .in_factor(entries(diagonal)),
      .out_valid(multiplied), .out_data(product)
  );
  assign out_valid = multiplied && diagonal == 0;
  assign out_data  = sum ^ product;

  always @(posedge clk)
    if (rst) diagonal <= 0;
    else if (begins) begin
      diagonal <= diagonal + 1'b1;
      rotating <= {operand[31:0], operand[127:32]};
      sum <= in_valid ? 0 : out_data;
    end
endmodule
