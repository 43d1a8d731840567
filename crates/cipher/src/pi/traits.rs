//! The v2 sets without an SMN, behind the RustCrypto traits.

use aead::consts::{U4, U12, U16, U32, U64};
use aead::inout::InOutBuf;
use aead::{AeadCore, AeadInOut, Key, KeyInit, KeySizeUser, Nonce, Tag, TagPosition};

use super::{ParameterSet, PiCipher};

// The traits want each size as a type, so each set needs a type of its own.
macro_rules! aead_type {
    ($set:ident, key: $key:ty, nonce: $nonce:ty, tag: $tag:ty) => {
        #[doc = concat!("[`ParameterSet::", stringify!($set), "`] without an SMN.")]
        #[derive(Clone, Debug)]
        pub struct $set(PiCipher);

        impl KeySizeUser for $set {
            type KeySize = $key;
        }

        impl KeyInit for $set {
            fn new(key: &Key<Self>) -> Self {
                Self(PiCipher::new(ParameterSet::$set, key).expect("the type has the key's size"))
            }
        }

        impl AeadCore for $set {
            type NonceSize = $nonce;
            type TagSize = $tag;
            const TAG_POSITION: TagPosition = TagPosition::Postfix;
        }

        impl AeadInOut for $set {
            fn encrypt_inout_detached(
                &self,
                nonce: &Nonce<Self>,
                associated_data: &[u8],
                buffer: InOutBuf<'_, '_, u8>,
            ) -> aead::Result<Tag<Self>> {
                let mut tag = Tag::<Self>::default();
                let message = buffer.into_out_with_copied_in();
                self.0.seal(nonce, associated_data, &mut [], message, &mut tag);
                Ok(tag)
            }

            fn decrypt_inout_detached(
                &self,
                nonce: &Nonce<Self>,
                associated_data: &[u8],
                buffer: InOutBuf<'_, '_, u8>,
                tag: &Tag<Self>,
            ) -> aead::Result<()> {
                let message = buffer.into_out_with_copied_in();
                self.0.open(nonce, associated_data, &mut [], message, tag).map_err(|_| aead::Error)
            }
        }
    };
}

aead_type!(Pi16Cipher096V2, key: U12, nonce: U4, tag: U16);
aead_type!(Pi16Cipher128V2, key: U16, nonce: U4, tag: U16);
aead_type!(Pi32Cipher128V2, key: U16, nonce: U16, tag: U32);
aead_type!(Pi32Cipher256V2, key: U32, nonce: U16, tag: U32);
aead_type!(Pi64Cipher128V2, key: U16, nonce: U16, tag: U64);
aead_type!(Pi64Cipher256V2, key: U32, nonce: U16, tag: U64);
