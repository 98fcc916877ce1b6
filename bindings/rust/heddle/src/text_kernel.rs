use std::ptr;

use crate::error::{ask, c_text, call, signed, text};
use crate::handle::Handle;
use crate::usage::submit;
use crate::{Arguments, DType, Device, HostArguments, Indices, Queue, Reduction, Result, Tensor, sys};

/// Code from C++ text, compiled when a device first needs it.
///
/// Arguments are checked against the parameters, for count, type and device. Subscripts are checked too, but
/// a text is C++ and can do anything, so whatever runs it is `unsafe`.
///
/// ```
/// # use heddle::*;
/// # let queue = Queue::new(Device::try_default()?)?;
/// let saxpy = Kernel::new("saxpy", "float a, const float* x, float* y", "y[i] += a * x[i];")?;
/// let x = Buffer::from_slice(&queue, &[1.0f32, 2.0], MemoryKind::Device)?;
/// let mut y = Buffer::from_slice(&queue, &[10.0f32, 20.0], MemoryKind::Device)?;
/// // SAFETY: index i uses only element i, and both buffers have that many.
/// unsafe { saxpy.launch(&queue, 2, (3.0f32, &x, &mut y)) }?;
/// assert_eq!(queue.to_vec(&y)?, [13.0, 26.0]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug)]
pub struct Kernel(Handle<sys::heddle_kernel_s>);

/// How a kernel's parameter was declared.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Parameter {
    /// Such as `x`.
    pub name: String,
    /// Such as `const float* x`.
    pub declaration: String,
    /// Of the value or the elements. A struct has none.
    pub dtype: Option<DType>,
    /// It takes a buffer or a tensor.
    pub is_pointer: bool,
    /// What it points to is const.
    pub is_const: bool,
}

/// The threads of a whole CUDA kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Grid {
    /// Along x, y and z.
    pub blocks: [usize; 3],
    /// In each block, along x, y and z.
    pub threads: [usize; 3],
    /// Dynamic shared memory for each block.
    pub shared_bytes: usize,
}

impl Grid {
    /// Along x alone, with no dynamic shared memory.
    pub fn new(blocks: usize, threads: usize) -> Self {
        Self::new_3d([blocks, 1, 1], [threads, 1, 1])
    }

    /// Along x, y and z, with no dynamic shared memory.
    pub fn new_3d(blocks: [usize; 3], threads: [usize; 3]) -> Self {
        Self { blocks, threads, shared_bytes: 0 }
    }

    /// The same grid, with this much dynamic shared memory for each block.
    #[must_use]
    pub fn with_shared_bytes(self, shared_bytes: usize) -> Self {
        Self { shared_bytes, ..self }
    }
}

/// What each team of [`Kernel::launch_teams`] gets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TeamOptions {
    /// A GPU's threads for each team. Zero lets Heddle choose.
    pub block_size: usize,
    /// Room for `team.scratch`.
    pub scratch_bytes: usize,
}

fn signed_all<T: TryFrom<usize>>([x, y, z]: [usize; 3]) -> Result<[T; 3]> {
    Ok([signed(x)?, signed(y)?, signed(z)?])
}

impl Kernel {
    /// A loop, whose `body` runs once for each index `i`, of `n`.
    pub fn new(name: &str, parameters: &str, body: &str) -> Result<Self> {
        Self::with_preamble(name, parameters, body, "")
    }

    /// The same, after text that declares the structs and `HEDDLE_FUNCTION`s that it uses.
    pub fn with_preamble(name: &str, parameters: &str, body: &str, preamble: &str) -> Result<Self> {
        let [name, parameters, body, preamble] = [name, parameters, body, preamble].map(kernel_text);
        let (name, parameters, body, preamble) = (name?, parameters?, body?, preamble?);
        let create = |out| unsafe {
            sys::heddle_kernel_create(
                name.as_ptr(),
                parameters.as_ptr(),
                body.as_ptr(),
                preamble.as_ptr(),
                out,
            )
        };
        unsafe { Handle::new(create) }.map(Self)
    }

    /// The `__global__` function of this name in CUDA source, for [`launch_grid`](Self::launch_grid).
    pub fn from_cuda(name: &str, source: &str) -> Result<Self> {
        let (name, source) = (kernel_text(name)?, kernel_text(source)?);
        unsafe { Handle::new(|out| sys::heddle_kernel_create_cuda(name.as_ptr(), source.as_ptr(), out)) }
            .map(Self)
    }

    /// The same loop, without the checks of its subscripts.
    pub fn unchecked(&self) -> Result<Self> {
        unsafe { Handle::new(|out| sys::heddle_kernel_unchecked(self.0.raw(), out)) }.map(Self)
    }

    /// Its parameters, in order.
    pub fn parameters(&self) -> Result<Vec<Parameter>> {
        let list =
            |room, to| unsafe { ask(|out| sys::heddle_kernel_get_parameters(self.0.raw(), room, to, out)) };
        let count = list(0, ptr::null_mut())?;
        let raw = unsafe { crate::transfer::collect(count, |to| list(count, to).map(drop)) }?;
        let convert = |each: sys::heddle_parameter| Parameter {
            name: unsafe { text(each.name) },
            declaration: unsafe { text(each.declaration) },
            dtype: DType::from_raw(each.dtype),
            is_pointer: each.is_pointer != 0,
            is_const: each.is_const != 0,
        };
        Ok(raw.into_iter().map(convert).collect())
    }

    /// Compiles for a device now, so that the first launch needn't.
    ///
    /// # Safety
    /// The preamble's static initialisers, which this runs on a CPU device, are sound.
    pub unsafe fn compile(&self, device: Device) -> Result<()> {
        call(|| unsafe { sys::heddle_kernel_compile(self.0.raw(), device.as_raw()) })
    }

    /// Adds the loop for the indices `0..n` to a queue. It may finish later.
    ///
    /// # Safety
    /// The text has no undefined behaviour with these arguments. In particular it stays within them, doesn't write
    /// through a pointer to const, stores only valid values, and has no race between indices. Each struct is
    /// declared as in Rust. Memory that it reaches through a stored address isn't otherwise used until it ends.
    pub unsafe fn launch(&self, queue: &Queue, n: usize, arguments: impl Arguments) -> Result<()> {
        let (kernel, n) = (self.0.raw(), signed(n)?);
        add_launch(queue, arguments, |queue, all, count| unsafe {
            sys::heddle_kernel_launch(kernel, queue, n, all, count)
        })
    }

    /// The same over a shape or ranges of up to four dimensions, whose indices are `i`, `j`, `k` and `l`.
    ///
    /// # Safety
    /// As for [`launch`](Self::launch).
    pub unsafe fn launch_over(
        &self,
        queue: &Queue,
        indices: impl Indices,
        arguments: impl Arguments,
    ) -> Result<()> {
        let (kernel, range) = (self.0.raw(), indices.to_raw()?);
        add_launch(queue, arguments, |queue, all, count| unsafe {
            sys::heddle_kernel_launch_box(kernel, queue, &range, all, count)
        })
    }

    /// Runs the body once for each team. The body has `team`.
    ///
    /// # Safety
    /// As for [`launch`](Self::launch).
    pub unsafe fn launch_teams(
        &self,
        queue: &Queue,
        teams: impl Indices,
        options: TeamOptions,
        arguments: impl Arguments,
    ) -> Result<()> {
        let (kernel, teams, block_size) = (self.0.raw(), teams.to_raw()?, signed(options.block_size)?);
        add_launch(queue, arguments, |queue, all, count| unsafe {
            sys::heddle_kernel_launch_teams(
                kernel,
                queue,
                &teams,
                block_size,
                options.scratch_bytes,
                all,
                count,
            )
        })
    }

    /// Combines what the body returns for each index, in the same order on every device. The result has no dimensions.
    ///
    /// # Safety
    /// As for [`launch`](Self::launch).
    pub unsafe fn reduce(
        &self,
        queue: &Queue,
        how: Reduction,
        indices: impl Indices,
        mut arguments: impl Arguments,
    ) -> Result<Tensor> {
        let (kernel, range) = (self.0.raw(), indices.to_raw()?);
        arguments.with_raw(|raw, uses| {
            let reduce = |out| unsafe {
                sys::heddle_kernel_reduce(
                    kernel,
                    queue.as_raw(),
                    &range,
                    how as i32,
                    sys::HEDDLE_DTYPE_NONE,
                    raw.as_ptr(),
                    raw.len(),
                    out,
                )
            };
            submit(queue, uses, || unsafe { Tensor::new(reduce) })
        })
    }

    /// Adds a loop whose body adds to the cells of its last parameter, a view, with `+=`. Reals are added in fixed
    /// point, so that the order doesn't matter, which needs a bound on the size of a term.
    ///
    /// # Safety
    /// As for [`launch`](Self::launch).
    pub unsafe fn scatter_sum(
        &self,
        queue: &Queue,
        largest_term: f64,
        indices: impl Indices,
        arguments: impl Arguments,
    ) -> Result<()> {
        let (kernel, range) = (self.0.raw(), indices.to_raw()?);
        add_launch(queue, arguments, |queue, all, count| unsafe {
            sys::heddle_kernel_scatter_sum(kernel, queue, &range, largest_term, all, count)
        })
    }

    /// Adds a whole CUDA kernel to a queue. It may finish later.
    ///
    /// # Safety
    /// As for [`launch`](Self::launch).
    pub unsafe fn launch_grid(&self, queue: &Queue, grid: Grid, arguments: impl Arguments) -> Result<()> {
        let (blocks, threads) = (signed_all(grid.blocks)?, signed_all(grid.threads)?);
        let (kernel, grid) =
            (self.0.raw(), sys::heddle_grid { blocks, threads, shared_bytes: grid.shared_bytes });
        add_launch(queue, arguments, |queue, all, count| unsafe {
            sys::heddle_kernel_launch_grid(kernel, queue, &grid, all, count)
        })
    }

    /// Runs the loop over slices of `n` elements, and waits. Pieces are uploaded, computed and downloaded at the
    /// same time.
    ///
    /// # Safety
    /// As for [`launch`](Self::launch). Index `i` uses only element `i`, and sets that of each [`Out`](crate::Out).
    pub unsafe fn pipeline(&self, queue: &Queue, n: usize, mut arguments: impl HostArguments) -> Result<()> {
        let (kernel, n) = (self.0.raw(), signed(n)?);
        arguments.with_raw(|raw, _| {
            call(|| unsafe {
                sys::heddle_kernel_pipeline(kernel, queue.as_raw(), n, raw.as_ptr(), raw.len())
            })
        })
    }
}

/// Calls a launch of the C interface, in order with the other uses of its buffers.
#[inline]
fn add_launch(
    queue: &Queue,
    mut arguments: impl Arguments,
    launch: impl FnOnce(sys::heddle_queue, *const sys::heddle_argument, usize) -> sys::heddle_status,
) -> Result<()> {
    arguments.with_raw(|raw, uses| {
        submit(queue, uses, || call(|| launch(queue.as_raw(), raw.as_ptr(), raw.len())))
    })
}

fn kernel_text(text: &str) -> Result<std::ffi::CString> {
    c_text(text, "a kernel's text")
}
