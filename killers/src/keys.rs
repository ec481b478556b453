//! `count` keys up to `most` that fall into one bucket of a hash table.

/// The numbers of buckets that libstdc++ chooses from, past a thousand.
const BUCKETS: &[u64] = &[
    1_031, 1_109, 1_193, 1_289, 1_381, 1_493, 1_613, 1_741, 1_879, 2_029, 2_179, 2_357, 2_549,
    2_753, 2_971, 3_209, 3_469, 3_739, 4_027, 4_349, 4_703, 5_087, 5_503, 5_953, 6_427, 6_949,
    7_517, 8_123, 8_783, 9_497, 10_273, 11_113, 12_011, 12_983, 14_033, 15_173, 16_411, 17_749,
    19_183, 20_753, 22_447, 24_281, 26_267, 28_411, 30_727, 33_223, 35_933, 38_873, 42_043, 45_481,
    49_201, 53_201, 57_557, 62_233, 67_307, 72_817, 78_779, 85_229, 92_203, 99_733, 107_897,
    116_731, 126_271, 136_607, 147_793, 159_871, 172_933, 187_091, 202_409, 218_971, 236_897,
    256_279, 277_261, 299_951, 324_503, 351_061, 379_787, 410_857, 444_487, 480_881, 520_241,
    562_841, 608_903, 658_753, 712_697, 771_049, 834_181, 902_483, 976_369, 1_056_323, 1_142_821,
    1_236_397, 1_337_629, 1_447_153, 1_565_659, 1_693_859, 1_832_561, 1_982_627, 2_144_977,
    2_320_627, 2_510_653, 2_716_249, 2_938_679, 3_179_303, 3_439_651, 3_721_303, 4_026_031,
    4_355_707, 4_712_381,
];
/// Those that a table grows through, if nothing is reserved.
const GROWTH: [u64; 10] =
    [1_109, 2_357, 5_087, 10_273, 20_753, 42_043, 85_229, 172_933, 351_061, 712_697];

/// The buckets of GCC's `unordered_map` after `reserve(keys)`.
pub fn reserved_buckets(keys: usize) -> u64 {
    BUCKETS[BUCKETS.partition_point(|&buckets| buckets < keys as u64).min(BUCKETS.len() - 1)]
}

/// Defeats any table that takes a key modulo one of `sizes`. Sizes share keys where their product
/// leaves room, and each other one gets a stretch of its own.
pub fn multiples(sizes: &[u64], most: u64, count: usize) -> Vec<u64> {
    let mut strides = Vec::<u64>::new();
    for &size in sizes.iter().filter(|&&size| (1..=most).contains(&size)) {
        let room = most / (count / sizes.len()).max(1) as u64;
        match strides.last_mut() {
            Some(stride) if stride.saturating_mul(size) <= room => *stride *= size,
            _ => strides.push(size),
        }
    }
    let each = count.div_ceil(strides.len().max(1)) as u64;
    let stretch = |stride: u64| (0..each).map(move |place| (place % (most / stride) + 1) * stride);
    strides.into_iter().flat_map(stretch).take(count).collect()
}

/// Defeats `unordered_map` after `reserve(n)`.
pub fn for_reserved(most: u64, count: usize) -> Vec<u64> {
    multiples(&[reserved_buckets(count)], most, count)
}

/// Defeats `unordered_map` with room to spare, and tables of one's own with a usual size.
pub fn for_oversized(most: u64, count: usize) -> Vec<u64> {
    let reserved = [2 * count, 4 * count, 1 << 20, 1 << 18].map(reserved_buckets);
    multiples(&[&reserved[..], &[1_000_003, 1_000_007, 100_003, 107_897]].concat(), most, count)
}

/// Defeats a table of prefix sums, reserved or not: the sums collide, and not the values.
pub fn for_prefix_sums(most: u64, count: usize) -> Vec<u64> {
    let grown = GROWTH.into_iter().rfind(|&buckets| buckets <= count as u64).unwrap_or(GROWTH[0]);
    let step = |place| if place < count / 3 { reserved_buckets(count) } else { grown };
    (0..count).map(|place| step(place).min(most)).collect()
}

/// Defeats open addressing by a key's low bits: one long run of full slots, and then keys that fall
/// at its start.
pub fn for_open_addressing(most: u64, count: usize) -> Vec<u64> {
    let (run, stride) = (count as u64 / 2, 16 * count.next_power_of_two() as u64);
    let late =
        (0..count as u64 - run).map(|place| (place % (most / stride).max(1) + 1) * stride + 1);
    (1..=run).chain(late).map(|key| key.min(most)).collect()
}
