//! Comparing and searching the short text that most fields hold, for which a library call costs more than the work.

use wide::u8x32;

/// `a == b`, without a call to `memcmp` for the lengths that keys and names have.
#[inline(always)]
pub fn same_bytes(a: &[u8], b: &[u8]) -> bool {
    #[inline(always)]
    fn ends<const N: usize>(a: &[u8], b: &[u8]) -> bool {
        a.first_chunk::<N>() == b.first_chunk() && a.last_chunk::<N>() == b.last_chunk()
    }
    a.len() == b.len()
        && match a.len() {
            0 => true,
            1 => a[0] == b[0],
            2..4 => ends::<2>(a, b),
            4..8 => ends::<4>(a, b),
            8..16 => ends::<8>(a, b),
            16..=32 => ends::<16>(a, b),
            _ => a == b,
        }
}

/// How many bytes [`positions_of`] looks at.
pub const BLOCK: usize = 32;

/// A bit for each of the [`BLOCK`] bytes from `start` that is one of `wanted`. The lowest bit is that of the first byte.
#[inline(always)]
pub fn positions_of<const N: usize>(bytes: &[u8], start: usize, wanted: [u8; N]) -> u32 {
    let in_block = |block: &[u8; BLOCK]| {
        let is_byte = |byte: u8| u8x32::from_array(*block).simd_eq(u8x32::splat(byte));
        wanted.into_iter().fold(u8x32::ZERO, |hits, byte| hits | is_byte(byte)).to_bitmask()
    };
    let rest = &bytes[start..];
    match (rest.first_chunk(), bytes.last_chunk()) {
        (Some(block), _) => in_block(block),
        (None, Some(last)) => in_block(last).unbounded_shr((BLOCK - rest.len()) as u32),
        (None, None) => rest.iter().rev().fold(0, |bits, byte| bits << 1 | u32::from(wanted.contains(byte))),
    }
}

/// The position of the first of `wanted` from `start` on.
#[inline(always)]
pub fn find_from<const N: usize>(bytes: &[u8], mut start: usize, wanted: [u8; N]) -> Option<usize> {
    while start < bytes.len() {
        match positions_of(bytes, start, wanted) {
            0 => start += BLOCK,
            positions => return Some(start + positions.trailing_zeros() as usize),
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_agrees_with_the_standard_library_at_every_length_and_start() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in 0..4 * BLOCK {
            let bytes: Vec<_> = (0..length).map(|_| random.u8(..40)).collect();
            for start in 0..=length {
                let expected = bytes[start..].iter().position(|byte| [3, 7].contains(byte));
                assert_eq!(find_from(&bytes, start, [3, 7]), expected.map(|found| start + found));
            }
        }
    }
}
