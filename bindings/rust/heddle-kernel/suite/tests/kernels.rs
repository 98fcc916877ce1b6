//! A kernel gives what its function gives when Rust calls it. It tests the device in `HEDDLE_DEVICE`.

#![forbid(unsafe_code)]

use std::sync::atomic::{AtomicU32, Ordering};

use heddle::kernel::{Input, Output, Philox, ScatterView, Vector, View};
use heddle::{Buffer, Complex, Device, Element, ErrorCode, MemoryKind, Queue, Reduction, Result, Tensor};
use heddle_kernel::{Record, function, kernel};

fn queue() -> Queue {
    Queue::new(Device::try_default().unwrap()).unwrap()
}

fn buffer<T: Element>(queue: &Queue, elements: &[T]) -> Buffer<T> {
    Buffer::from_slice(queue, elements, MemoryKind::Device).unwrap()
}

#[allow(warnings, clippy::all)]
mod random {
    use super::*;

    const WHOLE: [i64; 8] = [0, 1, -1, 77, -300, i32::MIN as i64, i64::MAX, 0x1234_5678_9abc_def1];
    const REAL: [f64; 9] = [0.0, 0.1, -2.5, 300.7, -4e9, 1e19, 1e300, f64::NAN, f64::NEG_INFINITY];

    macro_rules! agrees {
        ($test:ident, $program:ident) => {
            #[test]
            fn $test() -> Result<()> {
                let queue = queue();
                let (whole, real): (Vec<_>, Vec<_>) = (0..72).map(|i| (WHOLE[i % 8], REAL[i / 8])).unzip();
                let mut found = buffer(&queue, &[[0.0; 24]; 72]);
                $program::for_each(&queue, 72, &buffer(&queue, &whole), &buffer(&queue, &real), &mut found)?;
                for (i, found) in queue.to_vec(&found)?.into_iter().enumerate() {
                    let mut expected = [0.0; 24];
                    $program(i, &whole, &real, &mut expected);
                    assert_eq!(format!("{found:?}"), format!("{expected:?}"), "at {i}");
                }
                Ok(())
            }
        };
    }

    include!(concat!(env!("OUT_DIR"), "/random.rs"));
}

#[kernel]
fn firsts(i: usize, found: &mut [u64; 12]) {
    let (n, step) = (i as u64, i % 3 + 1);
    for k in 0..=u64::MAX {
        found[0] = k;
        if k * k > 100 + n {
            break;
        }
    }
    for k in (0..=u64::MAX).rev().step_by(step) {
        found[1] = k;
        if k % 7 == 0 {
            break;
        }
    }
    for k in (i64::MIN..=i64::MAX).step_by(1 << 62) {
        found[2] = found[2].wrapping_mul(3) ^ k as u64;
    }
    for (weight, k) in [3, 5, 7].iter().zip(0..=u64::MAX) {
        found[3] += weight * k;
    }
    for (at, k) in (2..=n).rev().step_by(step).enumerate() {
        found[4] += k << at;
    }
    for (a, b) in (2..i).step_by(step).zip(0..3_usize).rev() {
        found[5] = 10 * found[5] + (a * b) as u64;
    }
    let signed = i as i8 - 6;
    found[6] = signed.div_euclid(4) as u64 ^ (signed.div_euclid(-4) as u64) << 8;
    found[7] = signed.wrapping_shl(5 * i as u32) as u64 ^ (signed.wrapping_shr(3 * i as u32) as u64) << 8;
    found[8] = (n + 1).ilog2().into();
    found[9] = (i as u8 + 1).ilog2().into();
    found[10] = n.is_power_of_two().into();
    found[11] = n.div_euclid(3);
}

#[test]
fn ranges_of_any_length_and_integers_methods() -> Result<()> {
    let queue = queue();
    let mut found = buffer(&queue, &[[0; 12]; 12]);
    firsts::for_each(&queue, 12, &mut found)?;
    for (i, found) in queue.to_vec(&found)?.into_iter().enumerate() {
        let mut expected = [0; 12];
        firsts(i, &mut expected);
        assert_eq!(found, expected, "at {i}");
    }
    Ok(())
}

const LOW_NAN: f32 = f32::from_bits(0xffc0_0000);

#[function]
fn squared(x: f32) -> f32 {
    x * x
}

#[kernel]
fn chains(i: usize, x: &[f32], weights: [f32; 3], found: &mut [f32; 16]) {
    found[0] = x[i..].iter().zip(&weights).map(|(a, b)| a * b).sum();
    found[1] = x.iter().take(i).filter(|each| **each < 0.0).sum::<f32>();
    found[2] = x.iter().rev().skip(i).copied().map(squared).fold(f32::MIN, f32::max);
    found[3] = (1..=i as u8).product::<u8>().into();
    found[4] = x.iter().filter(|&&each| (-1.0..1.0).contains(&each)).count() as f32;
    found[5] = (0..i).map(|j| (0..j).map(|k| x[j] - x[k]).sum::<f32>().abs()).sum::<f32>().sqrt();
    let mut seen = 0;
    let has_large = x.iter().skip(i).any(|each| {
        seen += 1;
        *each > 2.0
    });
    found[6] =
        if has_large && x[..i].iter().all(|each| -> bool { *each > -2.9 }) { seen as f32 } else { -1.0 };
    'outer: for (at, each) in x.iter().map(|each| each + 1.0).filter(|each| *each > 0.0).enumerate() {
        for k in (0..i).take_while(|k| k * k < 20) {
            if k == at {
                continue 'outer;
            }
            found[7] += each;
        }
    }
    let (least, place) =
        x.iter().enumerate().skip(i).fold((f32::INFINITY, 0), |a, (k, &b)| if b < a.0 { (b, k) } else { a });
    (found[8], found[9]) = (least, place as f32);
    weights.iter().enumerate().for_each(|(k, weight)| found[10 + k] = weight * i as f32);
    let table: [[f32; 2]; 3] = std::array::from_fn(|j| std::array::from_fn(|k| x[j + k] * weights[j]));
    let mut scale = 1.0;
    for [a, b] in table.map(|row| row.map(|each| each * scale)) {
        scale += a - b;
    }
    found[13] = scale;
    found[14] = (0..=u64::MAX).skip(i).take(3).map(|k| k as f32).sum();
    found[15] = if (2..=5).contains(&i) { 1.0_f32.copysign(LOW_NAN) } else { 0.0 };
    x.iter().take(2).for_each(|&(mut each)| {
        each *= 2.0;
        found[15] += each;
    });
}

#[test]
fn iterators_and_their_closures() -> Result<()> {
    let (queue, weights) = (queue(), [0.5, -2.0, 0.1]);
    let x: Vec<f32> = (0..11).map(|k| 3.0 * (k as f32).sin()).collect();
    let mut found = buffer(&queue, &[[0.0; 16]; 12]);
    chains::for_each(&queue, 12, &buffer(&queue, &x), weights, &mut found)?;
    for (i, found) in queue.to_vec(&found)?.into_iter().enumerate() {
        let mut expected = [0.0; 16];
        chains(i, &x, weights, &mut expected);
        assert_eq!(found.map(f32::to_bits), expected.map(f32::to_bits), "at {i}: {found:?}, {expected:?}");
    }
    Ok(())
}

#[kernel]
fn smooth([i, j]: [usize; 2], weights: [f32; 3], u: &View<f32, 2>, v: &mut f32) {
    for (k, weight) in weights.iter().enumerate() {
        *v += weight * u[[i + k - 1, u.extent(1) - 1 - j]];
    }
}

#[test]
fn views_have_strides_and_graphs_record_launches() -> Result<()> {
    let (queue, weights) = (queue(), [0.25, 0.5, 2.0]);
    let elements: Vec<f32> = (0..20).map(|k| (k * k) as f32).collect();
    let mut expected = [0.0; 20];
    for (i, j) in (1..4).flat_map(|i| (0..4).map(move |j| (i, j))) {
        for _ in 0..2 {
            smooth([i, j], weights, &View::new(elements.clone(), [5, 4]), &mut expected[j * 5 + i]);
        }
    }
    let (u, mut v) = (buffer(&queue, &elements), buffer(&queue, &[0.0f32; 20]));
    let mut graph = queue.capture(|| {
        let to = Output::shaped(&mut v, [4, 5])?.transposed();
        smooth::for_each(&queue, [1..4, 0..4], weights, Input::shaped(&u, [5, 4])?, to)
    })?;
    graph.launch(&queue)?;
    let columns: Vec<f32> = (0..20).map(|k| elements[k % 5 * 4 + k / 5]).collect();
    let tensor = Tensor::from_slice(&queue, &columns, &[4, 5])?.transpose()?;
    smooth::for_each(&queue, [1..4, 0..4], weights, &tensor, Output::shaped(&mut v, [4, 5])?.transposed())?;
    assert_eq!(queue.to_vec(&v)?, expected);
    assert_eq!(Input::shaped(&u, [7, 3]).unwrap_err().code(), ErrorCode::ShapeMismatch);
    Ok(())
}

#[derive(Clone, Copy, Debug, PartialEq, Record)]
#[repr(C)]
struct Particle {
    is_hot: bool,
    speed: Vector<f64, 3>,
    bounces: u16,
}

const STILL: Particle = Particle { is_hot: false, speed: Vector([0.0, 0.5, 0.0]), bounces: 9 };
const NEIGHBOURS: [(i32, f64); 3] = [(-1, 0.5), (0, 1.0), (1, -2.0)];

#[function]
fn bounce(speed: &mut Vector<f64, 3>, walls: &[f64]) -> (u16, bool) {
    let mut count = 0;
    'walls: for (wall, axis) in walls.iter().zip((0..3).rev()) {
        while speed[axis].abs() > *wall {
            speed[axis] *= -0.5;
            count += 1;
            match count {
                2 => continue 'walls,
                5.. => break 'walls,
                _ => {}
            }
        }
    }
    (count, count % 2 == 1)
}

#[kernel]
fn step(i: usize, walls: &[f64], pull: Vector<f64, 3>, p: &mut Particle) {
    if i == 3 {
        *p = Particle { bounces: p.bounces, ..STILL };
        return;
    }
    (p.bounces, p.is_hot) = bounce(&mut p.speed, walls);
    let mut table = [0.0; 4];
    for (offset, weight) in NEIGHBOURS {
        table[(i as i32 + offset).rem_euclid(4) as usize] = weight;
    }
    table.swap(0, std::cmp::min(i, 2));
    for wall in &walls[i % 3..] {
        table[1] += wall.sqrt() + f64::from(u8::from(cfg!(unix)).div_ceil(2));
    }
    let [mut x, mut y, ..] = table;
    std::mem::swap(&mut x, &mut y);
    let root = loop {
        table[0] += 1.0;
        if table[0] > f64::from(p.bounces) {
            break table[0].sqrt();
        }
    };
    p.speed += -pull.cross(Vector([x, y, root])) / p.speed.dot(pull).clamp(1.0, 4.0);
}

#[test]
fn structs_vectors_and_functions() -> Result<()> {
    let (queue, walls, pull) = (queue(), [1.0, 2.0, 0.5, 7.0], Vector([0.25, -9.5, 1.0]));
    let particle = |k| Particle { speed: Vector([k as f64, 5.0 - k as f64, 0.3 * k as f64]), ..STILL };
    let mut expected: Vec<_> = (0..20).map(particle).collect();
    let mut found = buffer(&queue, &expected);
    step::for_each(&queue, 20, &buffer(&queue, &walls), pull, &mut found)?;
    expected.iter_mut().enumerate().for_each(|(i, each)| step(i, &walls, pull, each));
    assert_eq!(queue.to_vec(&found)?, expected);
    Ok(())
}

#[kernel]
fn sample(i: usize, seed: u64) -> f64 {
    let mut random = Philox::new(seed, i);
    let x = random.next_f64() - f64::from(random.next_f32()) * random.next_below(1000) as f64;
    x.exp().ln_1p() + random.next_normal() + std::f64::consts::PI.powi(2)
}

#[test]
fn reductions_random_numbers_and_maths() -> Result<()> {
    assert_eq!(Philox::new(0, 0).next_u32(), 0x6627_e8d5);
    let found = sample::reduce(&queue(), Reduction::Sum, 1000, 7)?.item()?.to_f64();
    assert!((found / (0..1000).map(|i| sample(i, 7)).sum::<f64>() - 1.0).abs() < 1e-13);
    Ok(())
}

const TURN: Complex<f32> = Complex::new(0.6, 0.8);

#[function]
fn orbit(c: Complex<f32>, steps: usize) -> Complex<f32> {
    let mut z = Complex { re: 0.0, im: 0.25 };
    for _ in 0..steps {
        z = z * z + c;
        z /= 2.0;
    }
    z
}

#[kernel]
fn complex_steps(i: usize, shift: Complex<f32>, z: &[Complex<f32>], out: &mut [Complex<f32>; 4]) {
    out[0] = orbit(z[i], i % 4) * TURN.conj() - 1.5;
    out[1] = (2.0 - z[i]) / (z[i] - shift) + 3.0 / -z[i];
    out[2] = Complex::new(z[i].im, z[i].norm_sqr()).powi(i as i32 % 7 - 3);
    out[3].im = if z[i] != shift { 1.0 } else { 2.0 };
}

#[kernel]
fn complex_term(i: usize, z: &[Complex<f64>]) -> Complex<f64> {
    if i == 0 {
        return Complex::from_polar(z[1].norm(), 2.0 * z[1].arg());
    }
    z[i].exp() + z[i].ln() * z[i].sqrt()
}

#[test]
fn complex_numbers() -> Result<()> {
    let queue = queue();
    let z: Vec<_> = (0..24).map(|k| Complex::new((k as f32).sin() * 3.0, (k as f32 - 11.0) / 7.0)).collect();
    let mut expected = [[Complex::default(); 4]; 24];
    let (shift, mut found) = (z[5], buffer(&queue, &expected));
    complex_steps::for_each(&queue, 24, shift, &buffer(&queue, &z), &mut found)?;
    expected.iter_mut().enumerate().for_each(|(i, each)| complex_steps(i, shift, &z, each));
    assert_eq!(format!("{:?}", queue.to_vec(&found)?), format!("{expected:?}"));

    let wide: Vec<Complex<f64>> = z.into_iter().map(Into::into).collect();
    let sum = complex_term::reduce(&queue, Reduction::Sum, 24, &Tensor::from_slice(&queue, &wide, &[24])?)?;
    let rest = (0..24).fold(sum.item()?.to_complex(), |rest, i| rest - complex_term(i, &wide));
    assert!(rest.norm() < 1e-12, "{rest}");
    Ok(())
}

#[kernel]
fn deposit(i: usize, places: &[f64], counts: &[AtomicU32], cells: &mut ScatterView<f64, 1>) {
    let left = places[i] as usize;
    if counts[left].fetch_add(1, Ordering::Relaxed) == 0 {
        counts[cells.extent(0)].fetch_or(1 << left, Ordering::SeqCst);
    }
    cells.add([left], 1.0 - places[i].fract());
    cells.add([(left + 1) % 4], places[i].fract());
}

#[test]
fn atomics_and_scatter_sums() -> Result<()> {
    let queue = queue();
    let places: Vec<f64> = (0..1000).map(|k| f64::from(k * 37 % 192) / 64.0).collect();
    let (mut counts, mut cells) = (buffer(&queue, &[0; 5]), buffer(&queue, &[0.5; 4]));
    deposit::scatter_sum(&queue, 1.0, 1000, &buffer(&queue, &places), &mut counts, &mut cells)?;
    let mut expected = ([0; 5].map(AtomicU32::new), ScatterView::new(vec![0.5; 4], [4]));
    (0..1000).for_each(|i| deposit(i, &places, &expected.0, &mut expected.1));
    assert_eq!(queue.to_vec(&counts)?, expected.0.map(AtomicU32::into_inner));
    assert_eq!(queue.to_vec(&cells)?, expected.1.into_vec());
    Ok(())
}

const FIRST_MISTAKE: u32 = line!() + 4;
#[kernel]
fn mistake(i: usize, which: u32, x: &[usize], y: &mut usize) {
    match which {
        0 => *y = x[i + 1],
        1 => *y = 7 / x[i],
        2 => *y = [1, 2][i],
        3 => assert!(x[i] != 2, "a \"two\""),
        4 => panic!("always"),
        _ => *y = 1,
    }
}

#[function]
fn factorial(n: usize) -> usize {
    if n == 0 { 1 } else { n * factorial(n - 1) }
}

#[kernel]
fn recursive(i: usize) -> usize {
    factorial(i)
}

#[test]
fn a_failure_names_its_line() {
    let queue = queue();
    let x = buffer(&queue, &[0, 1, 2]);
    for (which, words) in (0..).zip(["\"x\"", "by zero", "within its array", "two", "always", "\"y\""]) {
        let mut y = buffer(&queue, &vec![0; if which == 5 { 2 } else { 3 }]);
        let message = mistake::for_each(&queue, 3, which, &x, &mut y)
            .and_then(|()| queue.wait())
            .unwrap_err()
            .to_string();
        assert!(
            message.contains(words) && message.contains(&format!("kernels.rs:{}", FIRST_MISTAKE + which)),
            "{message}"
        );
    }
    assert!(recursive::reduce(&queue, Reduction::Sum, 3).unwrap_err().to_string().contains("calls itself"));
}
