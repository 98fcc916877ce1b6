use std::ops::{AddAssign, Index};

/// Elements in `N` dimensions that a kernel reads, as `u[[i, j]]`.
#[derive(Clone, Debug, PartialEq)]
pub struct View<T, const N: usize> {
    elements: Vec<T>,
    shape: [usize; N],
}

impl<T, const N: usize> View<T, N> {
    /// For calling a kernel's function from Rust. The last index is the fastest.
    ///
    /// # Panics
    /// If the shape has another number of elements.
    pub fn new(elements: Vec<T>, shape: [usize; N]) -> Self {
        assert_eq!(elements.len(), shape.iter().product::<usize>(), "a view's elements must fill its shape");
        Self { elements, shape }
    }

    /// The length of an axis.
    pub fn extent(&self, axis: usize) -> usize {
        self.shape[axis]
    }

    fn offset(&self, index: [usize; N]) -> usize {
        index.iter().zip(self.shape).fold(0, |offset, (&at, extent)| {
            assert!(at < extent, "{index:?} is outside the shape {:?}", self.shape);
            offset * extent + at
        })
    }
}

impl<T, const N: usize> Index<[usize; N]> for View<T, N> {
    type Output = T;

    fn index(&self, index: [usize; N]) -> &T {
        &self.elements[self.offset(index)]
    }
}

/// The cells of a scatter sum, to any of which an iteration may add.
#[derive(Clone, Debug, PartialEq)]
pub struct ScatterView<T, const N: usize>(View<T, N>);

impl<T: AddAssign, const N: usize> ScatterView<T, N> {
    /// For calling a kernel's function from Rust, as [`View::new`] is.
    pub fn new(elements: Vec<T>, shape: [usize; N]) -> Self {
        Self(View::new(elements, shape))
    }

    /// Adds a term to a cell.
    pub fn add(&mut self, index: [usize; N], term: T) {
        let offset = self.0.offset(index);
        self.0.elements[offset] += term;
    }

    /// The length of an axis.
    pub fn extent(&self, axis: usize) -> usize {
        self.0.extent(axis)
    }

    /// The sums, outside a kernel.
    pub fn into_vec(self) -> Vec<T> {
        self.0.elements
    }
}
