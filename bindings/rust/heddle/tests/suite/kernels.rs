use heddle::*;

use crate::{fails, queue};

fn saxpy() -> Result<Kernel> {
    Kernel::new("saxpy", "float a, const float* x, float* y", "y[i] += a * x[i];")
}

#[test]
fn a_kernel_takes_buffers_slices_tensors_and_host_arrays() -> Result<()> {
    let (queue, saxpy) = (queue(), saxpy()?);
    let x = Buffer::from_slice(&queue, &[1.0f32, 2.0, 3.0], MemoryKind::Device)?;
    let mut y = Buffer::<f32>::zeroed(&queue, 3, MemoryKind::Unified)?;
    unsafe { saxpy.launch(&queue, 3, (2.0f32, &x, &mut y)) }?;
    unsafe { saxpy.launch(&crate::queue(), 2, (10.0f32, x.slice(..2)?, y.slice_mut(1..)?)) }?;
    assert_eq!(*y.host()?, [2.0, 14.0, 26.0]);

    let ones = Tensor::ones(&queue, &[3], DType::Float32)?;
    unsafe { saxpy.launch(&queue, 3, (-1.0f32, &x, &ones)) }?;
    assert_eq!(ones.to_vec::<f32>()?, [0.0, -1.0, -2.0]);

    let mut host = vec![1.0f32, 1.0];
    unsafe { saxpy.pipeline(&queue, 2, (3.0f32, &[1.0f32, 2.0], &mut host)) }?;
    assert_eq!(host, [4.0, 7.0]);
    Ok(())
}

#[test]
fn arguments_and_text_are_checked() -> Result<()> {
    let (queue, saxpy) = (queue(), saxpy()?);
    let described: Vec<_> =
        saxpy.parameters()?.into_iter().map(|p| (p.name, p.dtype, p.is_pointer)).collect();
    assert_eq!(described[1], ("x".into(), Some(DType::Float32), true));
    let x = Buffer::<f32>::zeroed(&queue, 1, MemoryKind::Device)?;
    let mut wide = Buffer::<f64>::zeroed(&queue, 1, MemoryKind::Device)?;
    unsafe {
        fails(saxpy.launch(&queue, 1, (1.0f32, &x)), ErrorCode::InvalidArgument, "saxpy");
        fails(saxpy.launch(&queue, 1, (1.0f32, &x, &mut wide)), ErrorCode::TypeMismatch, "y");
        fails(saxpy.launch(&queue, 1, (1.0f32, &x, &x)), ErrorCode::TypeMismatch, "y");
        fails(saxpy.launch(&queue, usize::MAX, ()), ErrorCode::InvalidArgument, "too large");
        let broken = Kernel::new("broken", "", "int fine = 1;\nnonsense(fine);")?;
        fails(broken.compile(queue.device()), ErrorCode::CompileFailed, "nonsense");
    }
    Ok(())
}

#[test]
fn a_failed_check_comes_once_from_the_next_wait() -> Result<()> {
    let queue = queue();
    let checked = Kernel::new("checked", "int* x", "x[i] = 1; HEDDLE_CHECK(n > 1);")?;
    let mut x = Buffer::<i32>::zeroed(&queue, 1, MemoryKind::Pinned)?;
    unsafe { checked.launch(&queue, 1, (&mut x,)) }?;
    fails(x.host(), ErrorCode::CheckFailed, "n > 1");
    assert_eq!(*x.host()?, [1]);
    Ok(())
}

#[test]
fn structs_arrive_as_they_were_sent() -> Result<()> {
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[repr(C, align(16))]
    struct Wide([f64; 2]);
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[repr(C)]
    struct Tail(*mut i32, u8, u8);
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[repr(C)]
    struct Echo(i32, Wide, Tail, u8);
    unsafe impl Element for Wide {}
    unsafe impl Element for Tail {}
    unsafe impl Element for Echo {}

    let echo = Kernel::with_preamble(
        "echo",
        "int small, Wide wide, Tail tail, unsigned char last, Echo* out",
        "out[i] = Echo{small, wide, tail, last}; *tail.pointer = tail.a + tail.b;",
        "struct alignas(16) Wide { double v[2]; };
         struct Tail { int* pointer; unsigned char a, b; };
         struct Echo { int small; Wide wide; Tail tail; unsigned char last; };",
    )?;
    let queue = queue();
    let target = Buffer::<i32>::zeroed(&queue, 1, MemoryKind::Device)?;
    let mut out = Buffer::<Echo>::zeroed(&queue, 1, MemoryKind::Device)?;
    let sent = Echo(-7, Wide([1.5, -2.5]), Tail(target.as_ptr(), 200, 3), 99);
    unsafe { echo.launch(&queue, 1, (sent.0, sent.1, sent.2, sent.3, &mut out)) }?;
    assert_eq!(queue.to_vec(&out)?, [sent]);
    assert_eq!(queue.to_vec(&target)?, [203]);
    Ok(())
}

#[test]
fn a_whole_cuda_kernel_runs_on_a_gpu_and_is_refused_elsewhere() -> Result<()> {
    let queue = queue();
    let source =
        "__global__ void number(int* x) { x[blockIdx.x * 2 + threadIdx.x] = blockIdx.x * 10 + threadIdx.x; }";
    let mut x = Buffer::<i32>::zeroed(&queue, 6, MemoryKind::Device)?;
    let grid = Grid::new(3, 2).with_shared_bytes(16);
    assert_eq!((grid.blocks, grid.threads, grid.shared_bytes), ([3, 1, 1], [2, 1, 1], 16));
    let launched = unsafe { Kernel::from_cuda("number", source)?.launch_grid(&queue, grid, (&mut x,)) };
    if matches!(queue.device().policy(), Policy::Cuda | Policy::Hip) {
        launched?;
        assert_eq!(queue.to_vec(&x)?, [0, 1, 10, 11, 20, 21]);
    } else {
        fails(launched, ErrorCode::Unsupported, "number");
    }
    Ok(())
}

#[test]
fn a_text_has_ranges_views_reductions_and_teams() -> Result<()> {
    let queue = queue();
    let u = Tensor::zeros(&queue, &[2, 3], DType::Int32)?;
    let number = Kernel::new("number", "auto u", "u(i, j) = 10 * i + j;")?;
    unsafe { number.launch_over(&queue, [0..2, 1..3], (&u,)) }?;
    assert_eq!(u.to_vec::<i32>()?, [0, 1, 2, 0, 11, 12]);
    fails(unsafe { number.launch_over(&queue, [3, 3], (&u,)) }, ErrorCode::OutOfBounds, "u(i, j)");
    fails(unsafe { number.launch_over(&queue, [1; 5], (&u,)) }, ErrorCode::InvalidArgument, "rank");

    let term = Kernel::new("term", "hd::view<const int, 2> u", "return u(i, j);")?.unchecked()?;
    assert_eq!(unsafe { term.reduce(&queue, Reduction::Sum, [2, 3], (&u,)) }?.to_vec::<i64>()?, [26]);

    let mut sums = Buffer::<i32>::zeroed(&queue, 2, MemoryKind::Device)?;
    let body = "int sum = team.reduce(3, hd::op::sum<int>{}, [=](index_t c) { return u(i, c); });
                team.single([=] { sums[i] = sum; });";
    let rows = Kernel::new("rows", "const auto u, int* sums", body)?;
    unsafe { rows.launch_teams(&queue, 2, TeamOptions::default(), (&u, &mut sums)) }?;
    assert_eq!(queue.to_vec(&sums)?, [3, 23]);
    Ok(())
}
