// Holds the module that `wbsim unit xor-network --constant d1` prints against shift-and-add.
`timescale 1ns / 1ps
module testbench;
  localparam [7:0] CONSTANT = 8'hd1;
  reg [7:0] x, power, product;
  wire [7:0] y;
  integer value, place;

  gf_mul_d1 dut (.x(x), .y(y));

  initial begin
    for (value = 0; value < 256; value = value + 1) begin
      x = value[7:0];
      {power, product} = {x, 8'h00};
      for (place = 0; place < 8; place = place + 1) begin
        if (CONSTANT[place]) product = product ^ power;
        power = {power[6:0], 1'b0} ^ (power[7] ? 8'h1b : 8'h00);
      end
      #1 if (y !== product) $fatal(1, "FAIL: %h gives %h, expected %h", x, y, product);
    end
    $display("PASS: %0d results", value);
    $finish;
  end
endmodule
