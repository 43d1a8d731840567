//! A type for each cipher, with the RustCrypto traits.

use std::fmt;

use cipher::consts::{U15, U16, U64};
use cipher::{
    AlgorithmName, Array, Block, BlockCipherDecBackend, BlockCipherDecClosure, BlockCipherDecrypt,
    BlockCipherEncBackend, BlockCipherEncClosure, BlockCipherEncrypt, BlockSizeUser, InOut,
    InOutBuf, Key, KeyInit, KeySizeUser, ParBlocks, ParBlocksSizeUser, array::ArraySize,
};

use crate::{Algorithm, Cipher, Direction, Error};

/// Hands the blocks of a RustCrypto mode to a cipher whose blocks have `N` bytes.
struct Adapter<'a, N>(&'a Cipher, std::marker::PhantomData<N>);

impl<N: ArraySize<ArrayType<u8>: Copy>> Adapter<'_, N> {
    fn run(&self, direction: Direction, blocks: InOutBuf<'_, '_, Array<u8, N>>) {
        let bytes = Array::slice_as_flattened_mut(blocks.into_out_with_copied_in());
        self.0.apply(direction, bytes).expect("the type fixes the block size");
    }

    fn run_one(&self, direction: Direction, block: InOut<'_, '_, Array<u8, N>>) {
        self.run(direction, InOutBuf::from_mut(block.into_out_with_copied_in()));
    }
}

impl<N: ArraySize<ArrayType<u8>: Copy>> BlockSizeUser for Adapter<'_, N> {
    type BlockSize = N;
}

impl<N: ArraySize<ArrayType<u8>: Copy>> ParBlocksSizeUser for Adapter<'_, N> {
    type ParBlocksSize = U64;
}

impl<N: ArraySize<ArrayType<u8>: Copy>> BlockCipherEncBackend for Adapter<'_, N> {
    fn encrypt_block(&self, block: InOut<'_, '_, Block<Self>>) {
        self.run_one(Direction::Encrypt, block);
    }

    fn encrypt_par_blocks(&self, blocks: InOut<'_, '_, ParBlocks<Self>>) {
        self.run(Direction::Encrypt, blocks.into_buf());
    }

    fn encrypt_tail_blocks(&self, blocks: InOutBuf<'_, '_, Block<Self>>) {
        self.run(Direction::Encrypt, blocks);
    }
}

impl<N: ArraySize<ArrayType<u8>: Copy>> BlockCipherDecBackend for Adapter<'_, N> {
    fn decrypt_block(&self, block: InOut<'_, '_, Block<Self>>) {
        self.run_one(Direction::Decrypt, block);
    }

    fn decrypt_par_blocks(&self, blocks: InOut<'_, '_, ParBlocks<Self>>) {
        self.run(Direction::Decrypt, blocks.into_buf());
    }

    fn decrypt_tail_blocks(&self, blocks: InOutBuf<'_, '_, Block<Self>>) {
        self.run(Direction::Decrypt, blocks);
    }
}

/// Only trait plumbing: the types share all their code with [`Cipher`].
macro_rules! typed_cipher {
    ($name:ident, $block_size:ty, $title:literal) => {
        #[doc = concat!($title, " with the RustCrypto traits.")]
        ///
        /// [`KeyInit`] gives the default rounds; for any others, convert a [`Cipher`].
        #[derive(Clone, Debug)]
        pub struct $name(Cipher);

        impl TryFrom<Cipher> for $name {
            type Error = Error;

            fn try_from(cipher: Cipher) -> Result<Self, Error> {
                match cipher.params().algorithm() {
                    Algorithm::$name => Ok(Self(cipher)),
                    found => Err(Error::OtherAlgorithm { found, expected: Algorithm::$name }),
                }
            }
        }

        impl KeySizeUser for $name {
            type KeySize = U16;
        }

        impl KeyInit for $name {
            fn new(key: &Key<Self>) -> Self {
                Self(Cipher::new(Algorithm::$name, key.as_ref()))
            }
        }

        impl BlockSizeUser for $name {
            type BlockSize = $block_size;
        }

        impl BlockCipherEncrypt for $name {
            fn encrypt_with_backend(&self, f: impl BlockCipherEncClosure<BlockSize = $block_size>) {
                f.call(&Adapter(&self.0, std::marker::PhantomData));
            }
        }

        impl BlockCipherDecrypt for $name {
            fn decrypt_with_backend(&self, f: impl BlockCipherDecClosure<BlockSize = $block_size>) {
                f.call(&Adapter(&self.0, std::marker::PhantomData));
            }
        }

        impl AlgorithmName for $name {
            fn write_alg_name(f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str($title)
            }
        }

        impl zeroize::ZeroizeOnDrop for $name {}
    };
}

typed_cipher!(Spnbox8, U16, "SPNbox-8");
typed_cipher!(Spnbox16, U16, "SPNbox-16");
typed_cipher!(Spnbox24, U15, "SPNbox-24");
typed_cipher!(Spnbox32, U16, "SPNbox-32");
typed_cipher!(Yoroi16, U16, "Yoroi-16");
typed_cipher!(Yoroi32, U16, "Yoroi-32");
typed_cipher!(Warx16, U16, "WARX-16");
