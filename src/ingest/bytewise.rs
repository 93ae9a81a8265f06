//! Comparing and searching the short text that most fields hold, for which a library call costs more than the work.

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

/// Searches the first 32 bytes for any of `wanted`, eight at a time. Returns the position of the first one and true,
/// or else how many bytes were searched and false.
#[inline(always)]
pub fn find_in_first_words<const N: usize>(bytes: &[u8], wanted: [u8; N]) -> (usize, bool) {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    // The lowest bit that this sets is in the first byte of `word` that equals `byte`.
    let first_equal = |word: u64, byte: u8| {
        let difference = word ^ (ONES * u64::from(byte));
        difference.wrapping_sub(ONES) & !difference & (ONES << 7)
    };
    let mut searched = 0;
    while searched < 32
        && let Some(word) = bytes[searched..].first_chunk().copied().map(u64::from_le_bytes)
    {
        let hits = wanted.iter().fold(0, |hits, &byte| hits | first_equal(word, byte));
        if hits != 0 {
            return (searched + hits.trailing_zeros() as usize / 8, true);
        }
        searched += 8;
    }
    (searched, false)
}
