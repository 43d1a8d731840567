//! The right answers, from the `aes` crate. Nothing here knows of the tower field.

use std::array::from_fn;

use aes::Aes128;
use aes::cipher::{BlockCipherDecrypt, BlockCipherEncrypt, KeyInit};
use aes::hazmat::cipher_round;
use wbsim_hardware::{Batch, Key};

use super::{AesMode, AesParams, Block};

/// What the block cipher itself must see and give for one block of a batch.
pub(super) struct Answer {
    /// The block cipher's plaintext, whichever way it runs.
    pub(super) plaintext: Block,
    /// The mode's result.
    pub(super) output: Block,
}

pub(super) fn answers(
    params: AesParams,
    key: &Key,
    batch: Batch<'_>,
) -> impl Iterator<Item = Answer> {
    let aes = Aes128::new(key.into());
    let mut feedback = batch.iv;
    batch.input.as_chunks::<16>().0.iter().map(move |&input| {
        let input = u128::from_be_bytes(input);
        let apply = |number: u128, decrypt: bool| {
            let mut block = number.to_be_bytes().into();
            if decrypt {
                aes.decrypt_block(&mut block)
            } else {
                aes.encrypt_block(&mut block)
            }
            u128::from_be_bytes(block.into())
        };
        let (plaintext, output);
        match (params.mode, params.decrypt) {
            (AesMode::Ecb, false) => (plaintext, output) = (input, apply(input, false)),
            (AesMode::Ecb, true) => {
                plaintext = apply(input, true);
                output = plaintext;
            }
            (AesMode::Cbc, false) => {
                plaintext = input ^ feedback;
                output = apply(plaintext, false);
                feedback = output;
            }
            (AesMode::Cbc, true) => {
                plaintext = apply(input, true);
                output = plaintext ^ feedback;
                feedback = input;
            }
            (AesMode::Ctr, _) => {
                (plaintext, output) = (feedback, input ^ apply(feedback, false));
                feedback = feedback.wrapping_add(1);
            }
        }
        Answer { plaintext: plaintext.to_be_bytes(), output: output.to_be_bytes() }
    })
}

/// A state of equal bytes passes ShiftRows and MixColumns unchanged.
fn sub_byte(byte: u8) -> u8 {
    let mut state = [byte; 16].into();
    cipher_round(&mut state, &[0; 16].into());
    state[0]
}

/// The states at the start of rounds 1 to 10 of an encryption, as in FIPS 197's examples.
pub(super) fn round_states(key: &Key, plaintext: &Block) -> Vec<Block> {
    let mut key = *key;
    let mut state: aes::Block = from_fn(|place| plaintext[place] ^ key[place]).into();
    let mut states = vec![state.into()];
    for constant in [0x01, 0x02, 0x04, 0x08, 0x10, 0x20, 0x40, 0x80, 0x1b] {
        key[0] ^= constant;
        for place in 0..16 {
            key[place] ^=
                if place < 4 { sub_byte(key[12 + (place + 1) % 4]) } else { key[place - 4] };
        }
        cipher_round(&mut state, &key.into());
        states.push(state.into());
    }
    states
}

pub(super) fn shift_rows(state: &Block) -> Block {
    from_fn(|place| state[(place + 4 * (place % 4)) % 16])
}
