//! The layers on planes of 64 bytes with GFNI, which multiplies every byte of a register by a
//! matrix of 8 by 8 bits, and can invert it in the field of AES first.

mod bits;
mod product;
mod rounds;

pub(super) use self::product::BitMatrices;
use self::rounds::PreparedKeys;
use super::planes::{Method, Planes};
use super::register::avx512_gfni::Zmm;
use super::{columns, linear};
use crate::layers::Job;
use crate::{Algorithm, Direction};

/// Whether GFNI is faster for this job than the code for 32-byte registers. With GFNI a few blocks
/// take as long as 64. The other code runs its AES instructions on only as many registers as the
/// blocks fill, so it wins on short input.
pub(super) fn pays(job: &Job<'_>, bytes: usize) -> bool {
    let by_aes = match job.params.algorithm() {
        Algorithm::Spnbox8 | Algorithm::Warx16 => false,
        Algorithm::Spnbox32 | Algorithm::Yoroi32 => true,
        _ => job.direction == Direction::Encrypt,
    };
    !by_aes || bytes > 32 * 16
}

pub(super) struct Gfni<'a> {
    job: &'a Job<'a>,
    /// The whole S-box, if elements have one byte.
    table: [Zmm; 4],
    /// For S-box 0, 1 and 2, where the rounds need them.
    keys: [PreparedKeys; 3],
}

impl<'a> Method<'a, Zmm> for Gfni<'a> {
    #[inline(always)]
    fn new<const W: usize>(job: &'a Job<'a>, zero: Zmm) -> Self {
        let Job { params, direction, .. } = *job;
        let mut method = Self { job, table: [zero; 4], keys: Default::default() };
        if W == 1 {
            method.table = rounds::tabulate(direction, job.keys_of_round(1), zero);
        } else if params.algorithm() == Algorithm::Warx16 {
            method.keys[0] = PreparedKeys::for_arx(job.keys_of_round(1));
        } else if W < 4 {
            let sboxes = if params.algorithm().is_yoroi() { 3 } else { 1 };
            for (keys, round) in method.keys[..sboxes].iter_mut().zip([1, 2, params.outer_rounds()])
            {
                *keys = PreparedKeys::for_mixing::<W>(direction, job.keys_of_round(round), zero);
            }
        }
        method
    }

    #[inline(always)]
    fn nonlinear<const W: usize>(&self, round: u32, planes: &mut Planes<Zmm>, blocks: usize) {
        let Job { params, direction, .. } = *self.job;
        let keys = self.job.keys_of_round(round);
        let sbox = if params.algorithm().is_yoroi() { params.sbox_of_round(round) } else { 0 };
        match W {
            1 => {
                for plane in planes {
                    *plane = plane.look_up(&self.table);
                }
            }
            2 if params.algorithm() == Algorithm::Warx16 => {
                rounds::arx(direction, &self.keys[0], planes);
            }
            2 | 3 => {
                rounds::invert_and_mix::<W>(direction, keys[0], &self.keys[sbox], planes);
            }
            _ => columns::on_planes::<Zmm, W, 8>(direction, keys, planes, blocks),
        }
    }

    #[inline(always)]
    fn linear<const W: usize>(&self, planes: &mut Planes<Zmm>) {
        let Job { params, direction, .. } = *self.job;
        let is_published = !params.has_custom_matrix();
        match (W, direction) {
            (2, _) if params.algorithm().is_yoroi() => linear::yoroi(params, direction, planes),
            (1 | 2, _) if is_published => product::hadamard::<W>(planes),
            (3, Direction::Encrypt) if is_published => {
                linear::horner::<Zmm, W>(Algorithm::Spnbox24, planes);
            }
            _ => BitMatrices::of(params, direction).apply(planes),
        }
    }
}
