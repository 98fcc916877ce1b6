/// A stream of random numbers, the same as that of C++'s `hd::philox`. It costs nothing to make, so a kernel
/// makes one for each index.
#[derive(Clone, Debug)]
pub struct Philox {
    seed: u64,
    stream: u64,
    position: u64,
}

impl Philox {
    /// The same seed and stream give the same numbers. The stream is usually the loop's index.
    pub fn new(seed: u64, stream: usize) -> Self {
        Self { seed, stream: stream as u64, position: 0 }
    }

    /// The next word.
    pub fn next_u32(&mut self) -> u32 {
        let halves = |x: u64| [x as u32, (x >> 32) as u32];
        let ([mut a, mut b], [mut c, mut d]) = (halves(self.position / 4), halves(self.stream));
        let mut key = halves(self.seed);
        for _ in 0..10 {
            let (left, right) = (halves(0xD251_1F53 * u64::from(a)), halves(0xCD9E_8D57 * u64::from(c)));
            [a, b, c, d] = [right[1] ^ b ^ key[0], right[0], left[1] ^ d ^ key[1], left[0]];
            key = [key[0].wrapping_add(0x9E37_79B9), key[1].wrapping_add(0xBB67_AE85)];
        }
        self.position += 1;
        [d, a, b, c][(self.position % 4) as usize]
    }

    /// A multiple of 2^-24 in [0, 1), from one word.
    pub fn next_f32(&mut self) -> f32 {
        (self.next_u32() >> 8) as f32 / (1 << 24) as f32
    }

    /// A multiple of 2^-53 in [0, 1), from two words.
    pub fn next_f64(&mut self) -> f64 {
        let bits = u64::from(self.next_u32()) | u64::from(self.next_u32()) << 32;
        (bits >> 11) as f64 / (1u64 << 53) as f64
    }

    /// A normal value with mean 0 and deviation 1, from four words.
    pub fn next_normal(&mut self) -> f64 {
        (-2.0 * (1.0 - self.next_f64()).ln()).sqrt() * (self.next_f64() * std::f64::consts::TAU).cos()
    }

    /// An integer in `0..count`, without bias.
    ///
    /// # Panics
    /// If `count` is zero. In a kernel that is an error of the launch.
    pub fn next_below(&mut self, count: u32) -> u32 {
        loop {
            let scaled = u64::from(count) * u64::from(self.next_u32());
            if scaled as u32 >= count.wrapping_neg() % count {
                return (scaled >> 32) as u32;
            }
        }
    }
}
