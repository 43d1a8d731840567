//! The constant-multiplier generator.

use wbsim_gf::Field;
use wbsim_hardware::{XorNetwork, XorSearch};

/// A network that has been run on all inputs, and has the depth of its widest sum.
fn checked(constant: u8, modulus: u64, search: XorSearch) -> XorNetwork {
    let field = Field::new(8, modulus).unwrap();
    let network = XorNetwork::new(constant, modulus, search).unwrap();
    for x in 0..256 {
        let mut signals: Vec<u32> = (0..8).map(|bit| x >> bit & 1).collect();
        for &[a, b] in network.gates() {
            signals.push(signals[a] ^ signals[b]);
        }
        let y = network.outputs().iter().rev().fold(0, |y, &signal| y << 1 | signals[signal]);
        assert_eq!(y, field.mul(x, constant.into()), "{constant:#x} modulo {modulus:#x}");
    }
    let terms =
        |row: u32| (0..8).map(|j| field.mul(1 << j, constant.into()) >> row & 1).sum::<u32>();
    let widest = (0..8).map(terms).max().unwrap();
    assert_eq!(network.depth(), widest.next_power_of_two().ilog2());
    assert!(network.xors() <= network.direct_xors());
    network
}

#[test]
fn the_papers_constants_take_no_more_gates_than_published() {
    // Without sharing and by the backward search, as in UpWB's appendix D; then the best known.
    for (constant, direct, upwb, best) in [(0x8d, 3, 3, 3), (0x68, 26, 18, 14), (0xd1, 29, 19, 16)]
    {
        let network = checked(constant, 0x11b, XorSearch::Anneal);
        assert_eq!((network.direct_xors(), network.xors()), (direct, best));
        assert_eq!(network, checked(constant, 0x11b, XorSearch::Anneal));
        assert!(checked(constant, 0x11b, XorSearch::Backward).xors() <= upwb);
    }
}

fn moduli() -> Vec<u64> {
    (0x100..0x200).filter(|&modulus| Field::new(8, modulus).is_ok()).collect()
}

#[test]
fn the_backward_search_is_right_for_every_constant_and_modulus() {
    assert_eq!(moduli().len(), 30);
    for modulus in moduli() {
        for constant in 1..=255 {
            checked(constant, modulus, XorSearch::Backward);
        }
    }
}

#[test]
fn annealing_is_right_and_never_worse() {
    for (constant, modulus) in
        [1, 2, 3, 0x1b, 0x80, 0xff].into_iter().zip(moduli().into_iter().step_by(5))
    {
        let xors = |search| checked(constant, modulus, search).xors();
        assert!(xors(XorSearch::Anneal) <= xors(XorSearch::Backward));
    }
}
