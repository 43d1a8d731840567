use wbsim_cipher::cipher::{Array, BlockCipherDecrypt, BlockCipherEncrypt, KeyInit};
use wbsim_cipher::{
    Algorithm, Cipher, Direction, Spnbox8, Spnbox16, Spnbox24, Spnbox32, Warx16, Yoroi16, Yoroi32,
};

use crate::support::{KEY, applied, noise};

/// 70 blocks take the parallel path twice, then the tail.
fn check<C: KeyInit + BlockCipherEncrypt + BlockCipherDecrypt + TryFrom<Cipher>>(
    algorithm: Algorithm,
) {
    let cipher = Cipher::new(algorithm, &KEY);
    let plain = noise(2, 70 * algorithm.block_bytes());
    let expected = applied(&cipher, Direction::Encrypt, &plain);
    for typed in [C::new_from_slice(&KEY).unwrap(), C::try_from(cipher).ok().unwrap()] {
        let mut data = vec![0; plain.len()];
        let (source, _) = Array::slice_as_chunks(&plain);
        let (blocks, _) = Array::slice_as_chunks_mut(&mut data);
        typed.encrypt_blocks_b2b(&source[1..], &mut blocks[1..]).unwrap();
        typed.encrypt_block_b2b(&source[0], &mut blocks[0]);
        assert_eq!(Array::slice_as_flattened(blocks), expected, "{algorithm}");
        typed.decrypt_blocks(&mut blocks[1..]);
        typed.decrypt_block(&mut blocks[0]);
        assert_eq!(data, plain, "{algorithm}");
    }
}

#[test]
fn each_type_is_its_cipher() {
    check::<Spnbox8>(Algorithm::Spnbox8);
    check::<Spnbox16>(Algorithm::Spnbox16);
    check::<Spnbox24>(Algorithm::Spnbox24);
    check::<Spnbox32>(Algorithm::Spnbox32);
    check::<Yoroi16>(Algorithm::Yoroi16);
    check::<Yoroi32>(Algorithm::Yoroi32);
    check::<Warx16>(Algorithm::Warx16);
}
