//! Times the kernels of bench/functions.py beside the same as C++ text, on the device in `HEDDLE_DEVICE`.

use std::time::Instant;

use heddle::kernel::{Input, Output, Philox, ScatterView, View};
use heddle::{Buffer, Device, Kernel, MemoryKind, Policy, Queue, Reduction, Result};
use heddle_kernel::kernel;

const CELLS: usize = 1 << 12;

#[kernel]
fn smooth([i, j]: [usize; 2], u: &View<f32, 2>, v: &mut f32) {
    *v = (u[[i - 1, j]] + u[[i + 1, j]] + u[[i, j - 1]] + u[[i, j + 1]]) / 4.0;
}

#[kernel]
fn hits(i: usize) -> bool {
    let mut random = Philox::new(1, i);
    let (x, y) = (random.next_f32(), random.next_f32());
    x * x + y * y < 1.0
}

#[kernel]
fn deposit(i: usize, places: &[f64], cells: &mut ScatterView<f64, 1>) {
    let left = places[i] as usize;
    let share = places[i] - left as f64;
    cells.add([left], 1.0 - share);
    cells.add([left + 1], share);
}

#[kernel]
fn saxpy(i: usize, a: f32, x: &[f32], y: &mut f32) {
    *y += a * x[i];
}

/// `step` runs the function if it is given true, and else the text. It adds the work `repeats` times.
fn compare(queue: &Queue, name: &str, repeats: u32, mut step: impl FnMut(bool) -> Result<()>) -> Result<()> {
    let mut times = [vec![], vec![]];
    for round in 0..32 {
        let start = Instant::now();
        (0..repeats).try_for_each(|_| step(round % 2 == 0))?;
        queue.wait()?;
        times[round % 2].push(start.elapsed() / repeats);
    }
    let first = times[0][0] * repeats;
    let [function, text] = times.map(|mut each| *each.select_nth_unstable(8).1);
    println!(
        "rust/{name}  {function:?}; as C++ text {text:?}; speed {:.3} x; first round {first:?}",
        text.div_duration_f64(function)
    );
    Ok(())
}

fn main() -> Result<()> {
    let queue = Queue::new(Device::try_default()?)?;
    let side: usize = if queue.device().policy() == Policy::Cuda { 16384 } else { 2048 };
    let count = side * side;
    let mut random = Philox::new(2, 0);
    let numbers: Vec<f64> = (0..count).map(|_| random.next_f64() * (CELLS - 1) as f64).collect();
    let places = Buffer::from_slice(&queue, &numbers, MemoryKind::Device)?;
    let u =
        Buffer::from_slice(&queue, &Vec::from_iter(numbers.iter().map(|&x| x as f32)), MemoryKind::Device)?;
    let mut v = [(); 2].map(|()| Buffer::zeroed(&queue, count, MemoryKind::Device).unwrap());
    let mut cells = [(); 2].map(|()| Buffer::zeroed(&queue, CELLS, MemoryKind::Device).unwrap());
    let mut totals = [0.0; 2];

    let body = "v(i, j) = (u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1)) / 4;";
    let text = Kernel::new("smooth", "hd::view<const float, 2> u, hd::view<float, 2> v", body)?;
    compare(&queue, "stencil", 1, |is_function| {
        let inside = [(); 2].map(|()| 1..side as i64 - 1);
        let (from, to) =
            (Input::shaped(&u, [side; 2])?, Output::shaped(&mut v[usize::from(is_function)], [side; 2])?);
        // SAFETY, here and below: each text does what its function does.
        if is_function {
            smooth::for_each(&queue, inside, from, to)
        } else {
            unsafe { text.launch_over(&queue, inside, (from, to)) }
        }
    })?;

    let body = "hd::philox r{1, i}; const float x = r.uniform<float>(), y = r.uniform<float>(); return x * x + y * y < 1;";
    let text = Kernel::new("hits", "", body)?;
    compare(&queue, "monte-carlo", 1, |is_function| {
        let total = if is_function {
            hits::reduce(&queue, Reduction::Sum, count)
        } else {
            unsafe { text.reduce(&queue, Reduction::Sum, count, ()) }
        };
        totals[usize::from(is_function)] = total?.item()?.to_f64();
        Ok(())
    })?;

    let body = "const auto left = index_t(x[i]); const double share = x[i] - left; \
                cells[left] += 1 - share; cells[left + 1] += share;";
    let text = Kernel::new("deposit", "const double* x, hd::view<double> cells", body)?;
    compare(&queue, "deposit", 1, |is_function| {
        let to = &mut cells[usize::from(is_function)];
        if is_function {
            deposit::scatter_sum(&queue, 1.0, count, &places, to)
        } else {
            unsafe { text.scatter_sum(&queue, 1.0, count, (&places, to)) }
        }
    })?;

    // The same work as bench/c/launch.c.
    let text = Kernel::new("saxpy", "float a, const float* x, float* y", "y[i] += a * x[i];")?;
    compare(&queue, "launch", 20_000, |is_function| {
        let to = &mut v[usize::from(is_function)];
        if is_function {
            saxpy::for_each(&queue, 256, 2.0, &u, to)
        } else {
            unsafe { text.launch(&queue, 256, (2.0f32, &u, to)) }
        }
    })?;

    assert_eq!(totals[0], totals[1]);
    assert!(
        queue.to_vec(&v[0])? == queue.to_vec(&v[1])?
            && queue.to_vec(&cells[0])? == queue.to_vec(&cells[1])?
    );
    Ok(())
}
