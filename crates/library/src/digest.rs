//! Digests, which are stored, so their form cannot change.

/// 128-bit FNV-1a. The standard library's hashes may change between releases.
pub fn digest<const N: usize>(parts: [&(impl AsRef<[u8]> + ?Sized); N]) -> String {
    let bytes = parts.into_iter().flat_map(|part| part.as_ref().iter().copied().chain([0xff]));
    let hash = bytes.fold(0x6c62272e07bb014262b821756295c58d_u128, |hash, byte| {
        (hash ^ u128::from(byte)).wrapping_mul(0x1000000000000000000013b)
    });
    format!("{hash:032x}")
}
