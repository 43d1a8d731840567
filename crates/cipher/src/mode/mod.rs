//! ECB, CBC and CTR, with PKCS #7 padding, for data of any length.
//!
//! ```
//! use wbsim_cipher::mode::{BlockCipher, Mode, Padding, Stream};
//! use wbsim_cipher::{Algorithm, Cipher, Direction};
//!
//! let cipher = BlockCipher::from(Cipher::new(Algorithm::Warx16, &[7; 16]));
//! let cbc = |direction| Stream::new(&cipher, direction, Mode::Cbc, Some(&[1; 16]), Padding::Pkcs7);
//! let mut data = b"any length".to_vec();
//! cbc(Direction::Encrypt)?.finish(&mut data)?;
//! assert_eq!(data.len(), 16);
//! cbc(Direction::Decrypt)?.finish(&mut data)?;
//! assert_eq!(data, b"any length");
//! # Ok::<(), wbsim_cipher::mode::Error>(())
//! ```
//!
//! The RustCrypto mode crates need a cipher that cannot fail, which a table on disk can, and their
//! CTR takes no 15-byte block. The tests compare with them where they apply.

mod block_cipher;
mod choices;
mod error;
mod stream;

pub use block_cipher::BlockCipher;
pub use choices::{Mode, Padding};
pub use error::Error;
pub use stream::Stream;
