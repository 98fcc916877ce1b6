"""NumPy's forms give NumPy's results, and leave nothing to the host."""

import inspect

import numpy as np
import pytest

import heddle as hd
from heddle._everyday import forms, host
from scripts import assert_as_numpy, lines
from support import assert_same, runs_text

REDUCTIONS = """
a.sum(), a.mean(0), a.max(axis=-1, keepdims=True), a.min()
a.argmax(), a.argmin(1), k.prod(1), m.any(0), m.all()
a.std(ddof=1), np.var(a, 1, ddof=1, keepdims=True), np.ptp(a, 0), np.amax(t, (0, 2)), np.count_nonzero(m, 1)
np.sum(a, 0, where=m, initial=2), np.max(a, 1, where=m, initial=-1), np.min(a[:0], 0, initial=3)
np.mean(f, 1, where=m), np.std(a, where=m, ddof=1), f.mean(dtype=np.float64), np.all(a > 0, where=~m)
np.sum(a, 1, out=v[:3]), a.cumsum(), np.cumsum(k, 1), np.cumprod(a, 0), m.cumsum(dtype=np.int32)
np.nansum(n, 1), np.nanmean(n, 1), np.nanstd(n, ddof=1), np.nanmin(n, 1), np.nanargmax(n, 0), np.nancumsum(n)
np.average(a, 1, w[:4]), np.average(k, weights=abs(a), returned=True), np.average(t, (2, 1), b[:, :3] ** 2)
np.cov(a), np.cov(v, w), np.cov(k, rowvar=False, bias=True), np.cov(v), np.corrcoef(a)
np.median(v), np.median(k, 1), np.median(t, (0, 2), keepdims=True), np.median(n, 1), np.nanmedian(n, 1)
np.percentile(f, 30), np.percentile(t, [0, 25, 100], 1), np.quantile(k, 0.4, method="nearest")
np.nanpercentile(n, [10, 80], axis=1), np.quantile(v, w[:2] / 2, method="midpoint")
np.linalg.norm(a), np.linalg.norm(k, axis=1)
np.linalg.norm(v, 3), np.linalg.norm(v, np.inf), np.linalg.norm(v, 0)
np.linalg.norm(a, 1), np.linalg.norm(t, np.inf, (2, 0), True), np.linalg.matrix_norm(t)
"""
ELEMENTWISE = """
np.arctan2(a, f), np.absolute(k), np.mod(k, 4), np.power(w, 2), np.true_divide(k, 2), np.invert(m)
np.fmax(n, 1), np.fmod(k, -4), np.fmod(a, 0.7), np.deg2rad(k), np.rint(a), np.heaviside(k, 0.5), np.modf(a)
np.float_power(f, 2), np.divmod(k, 3), np.fabs(k), np.sinc(k / 2), np.polyval([2, 0, 1], v)
a.round(2), np.round(k * 7, -1), a.clip(-0.5, 0.5), np.clip(a, a_min=0, a_max=None), np.clip(2, v, w + 2)
np.where(m), np.where(m, 1, f), np.where([True, False, True, True], a, 0), np.select([a > 1, m], [f, k], -1)
np.nan_to_num(n / k, nan=5), np.isposinf(1 / n), np.isclose(n, n + 1e-9, equal_nan=True)
np.allclose(a, a + 1e-9), np.allclose(a, 0), np.array_equal(a, a.T), np.array_equal(n, n, True)
np.multiply(a, a, a) is a, np.sqrt(w, out=v), np.add(1, 2, out=s), np.less(f, 0, out=m)
np.divide(1, k, out=a, where=k != 0), np.add(k, k, dtype=np.float32), np.add(a, 1, out=k, casting="unsafe")
np.add.outer(v, a), np.maximum.reduce(a), np.add.reduce(t, (0, 1)), np.logical_or.reduce(m, 1)
np.maximum.accumulate(v), np.minimum.accumulate(t, 2), np.add.accumulate(k), np.logical_xor.accumulate(m, 1)
np.maximum.at(v, i, w), np.minimum.at(w, i - 7, v)
np.sqrt(2), np.maximum(1, 2.5), np.float32(0.1), np.exp([0, 1]) * v[:2], f * np.float32(0.1)
"""
MAKING = """
np.array([[1, 2], [3, 4]], float, ndmin=3), np.zeros((2, 3), order="F").strides, np.full((2, 3), [1, 2, 3])
np.zeros_like(k, shape=5), np.full_like(a, v[0]), np.copy(a), np.ones_like(a, bool)
np.linspace(0, 1), np.linspace(1, 2, 4, False, True)
np.logspace(0, 2, 3), np.eye(2, 3, 1, int), np.tri(3, 4, -1)
np.linspace(np.float32(0), 1, 3)
np.linspace(v[:2], w[0], 3), np.meshgrid(v, w[:2], sparse=True), np.meshgrid(v, i), a[np.ix_([0, 2], m[0])]
np.mgrid[0:2, 0:1:3j], np.ogrid[:2, 1:7:2]
np.indices((2, 3)), np.identity(2), np.fromfunction(np.add, (2, 3))
"""
REARRANGING = """
a.T.ravel(), a.flatten("F"), t.transpose(1, 0, 2), t.transpose(), t.swapaxes(0, -1), a[:1].squeeze()
np.reshape(t, (4, -1), "F"), a.reshape(2, 6, order="F")
np.rot90(t, 3, (2, 1)), np.rollaxis(t, 2), np.fliplr(a)
np.atleast_2d(v, a), np.atleast_3d(v), np.expand_dims(a, (0, 3)), np.broadcast_to(v, (2, 7))
np.concatenate([v, [1, 2], i]), np.hstack((a, f))
np.vstack([v, w]), np.dstack([a, a]), np.column_stack([v, i])
np.insert(v, 0, 0), np.insert(a, -1, v[:3], 1), np.insert(k, 1, a, 0), np.cumulative_sum(v)
np.append(v, 3), np.append(a, s, 0), np.block([[a, a], [s, s.T]]), np.stack([k, k], -1, dtype=float)
np.split(a, 2, 1), np.array_split(v, 3), np.hsplit(a, [1, 3]), np.tile(v, 2), v.repeat(i), np.roll(a, 1, 0)
np.pad(a, 1), np.pad(k, ((1, 0), (2, 1)), constant_values=(7, 8)), np.pad(a, (2, 1), "edge")
np.pad(a, 2, "reflect"), np.pad(a, (1, 3), "wrap"), np.pad(a, 3, "symmetric"), np.pad(v, (9, 20), "reflect")
a.take([0, 11]), np.take(a, i, 1, mode="wrap")
np.take(v, i * 2 - 3, mode="clip"), m.nonzero(), np.argwhere(m)
np.delete(v, -2), np.delete(a, [0, 2], 1), a.compress([True, False, True], 0), np.extract(m, a)
np.diag(v, -1), np.diag(a, 1), np.diag(b.T, -2)
t.diagonal(1, 2, 1), s[::2, 1:].trace(), np.triu(a, 1), np.tril(v)
np.lib.stride_tricks.sliding_window_view(a, (2, 3)), a.flat[5], a.T.flat[1:9:3], [float(x) for x in k.flat]
a.nbytes, f.itemsize, a.T.strides, a.T.flags.c_contiguous, a.item(5), a.item(1, 2), round(v[0].item(), 2)
str(a[0, 0]), f"{f[1, 1]:.3f}", str(k[0, 0] * 1.0)
np.shape(t), np.size(t, 1), np.ndim(t)
np.result_type(f, k), np.shares_memory(a, a[1]), np.may_share_memory(a, s)
"""
WRITING = """
a.fill(2), v.sort(), s.sort(0), np.copyto(f, k, where=m), np.copyto(i, 3)
np.put(a.T, [1, -1, 6], [8, 9]), v.put(i[:3], w), np.putmask(f, m, [1, 2, 3, 4, 5]), np.place(k, m, [1, 2])
np.fill_diagonal(b, 0), np.fill_diagonal(s, v), np.put_along_axis(a, a.argmax(1, keepdims=True), 9, 1)
np.split(v, [2])[1][:] = 0; np.swapaxes(t, 0, 2)[1] = 1; np.ravel(a)[2] = 2; np.atleast_2d(w)[0, 1] = 3; 0
s.flat[::5] = 1; a.T.flat[1] = 2; b.real[0] = 3; f.flat = [4, 5]; np.nan_to_num(n, copy=False)
"""
ORDERING = """
np.sort(a, None), np.argsort(i, kind="stable"), np.partition(v, 2)[2:3], np.lexsort((v, i))
np.searchsorted(np.sort(v), w, "right"), np.digitize(v, [-1, 0, 1]), np.digitize(i, [5, 3, 0], True)
np.unique(k), np.unique(k, True, True, True), np.unique(i, return_counts=True), np.isin(k, [1, 2, 3])
np.union1d(i, k), np.intersect1d(i, k), np.setdiff1d(i, k)
"""
PRODUCTS = """
a.dot(b), np.dot(v, w), np.dot(2, a)
np.dot(a, t.swapaxes(1, 2)), np.vdot(a, f), np.inner(t, s), np.outer(v, k)
np.kron(a, v), np.cross(a[:, :3], v[:3])
np.tensordot(t, a), np.matmul(a, s, out=f), np.linalg.matrix_power(k[:, :3], 5)
np.linalg.multi_dot([v[:3], a, s, b]), np.inner(2, a)
np.einsum("ij,jk", a, b), np.einsum("ij,ij->i", a, k), np.einsum("i,j->ji", v, w), np.einsum("ii", s)
np.einsum("...j,jk->...k", t, b)
np.einsum("bij,bkj->bik", t, t), np.einsum("ij,jk,lk->li", a, s, s, optimize=True)
np.einsum("iji->j", t[:, :, :2]), np.einsum("ba", a)
np.einsum("ij,ij->j", a[:1], a), np.einsum("ij,->", k, k[0, 0])
"""
COUNTING = """
np.add.at(v, i, w), np.add.at(k, (i % 3, i % 4), 1), np.subtract.at(a, [0, 0, 2], s[0]), np.add.at(f, m, 0.5)
np.bincount(i), np.bincount(i, w, 9), np.bincount([1, 1, 3], v[:3]), np.bincount(m[0])
np.histogram(a), np.histogram(v, 4, (-1, 1), True), np.histogram(k, [-5, 0, 1, 9], weights=f)
np.histogram(f, 3), np.histogram(i, np.arange(8) - 0.5), np.histogram(v[:0], 2)
np.histogram2d(v, w, (2, 3)), np.histogram2d(v, i, 3, [[-1, 1], [0, 6]], True, w)
"""
COMPLEX = """
z.real, z.imag, z.conj(), np.angle(z), z.mean(0), z.std(), z.round(1), np.linalg.norm(z), np.isclose(z, a)
np.vdot(z, z), np.cov(z), np.einsum("ij,kj", z, a), np.pad(z, 1), np.correlate(z[0], z[1], "full")
z.real[0] = 1; z.imag = a; z[1].imag *= 2; np.nanvar(z, 1)
"""
CALCULUS = """
np.diff(a, 2, 1), np.diff(i, prepend=0), np.gradient(a), np.gradient(k, 0.5, axis=1, edge_order=2)
np.gradient(v, w.cumsum(), edge_order=2), np.trapezoid(a, dx=0.1), np.trapezoid(a, w[:3], axis=0)
np.interp(a * 5, w.cumsum() - 4, v), np.interp(i, [1, 3, 5], [2, 0, 7], -1, 9)
np.convolve(v, w[:4]), np.convolve(i[:4], v, "same"), np.correlate(v, w[:3]), np.correlate(w[:4], v, "same")
np.convolve(v, n[0])
"""
GROUPS = [
    REDUCTIONS,
    ELEMENTWISE,
    MAKING,
    REARRANGING,
    WRITING,
    ORDERING,
    PRODUCTS,
    COUNTING,
    COMPLEX,
    CALCULUS,
]


@pytest.fixture
def no_host(monkeypatch):
    monkeypatch.setattr(host._Visit, "down", lambda *_: pytest.fail("NumPy ran it on the host"))


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("line", lines(*GROUPS))
def test_a_form_runs_on_the_device_with_numpys_result(line, no_host):
    assert_as_numpy(line)


def test_lists_of_tensors_are_joined_on_the_device():
    x = hd.arange(3.0, device="sim")
    joined = hd.array([[x[1], 5], [-x[2], x[0]]])
    assert joined.device is x.device
    assert_same(joined, [[1.0, 5.0], [-2.0, 0.0]])
    assert_same(hd.r_[x, 7, 1:3], [0.0, 1, 2, 7, 1, 2])
    assert_same(hd.c_[x, [4, 5, 6]], [[0.0, 4], [1, 5], [2, 6]])


def test_host_data_goes_beside_the_tensors():
    x = hd.ones(3, device=hd.Queue("sim"))
    for result in (hd.dot([1, 2, 3], x), hd.append(0, x), np.interp([1], [0, 1, 2], x), np.fft.fftshift(x)):
        assert result.queue == x.queue
    assert np.zeros(2, like=x).queue == x.queue


def test_einsum_makes_no_tensor_with_every_index():
    queue = hd.Queue("threads")
    a, v = hd.ones((64, 64), device=queue), hd.ones(10**6, device=queue)
    assert float(hd.einsum("ab,cd,ef,bc,de->", a, a, a, a, a)) == 64.0**6
    assert float(hd.einsum("i,j,i,j", v, v, v, v)) == 1e12


def test_forms_can_be_captured():
    x, total = hd.arange(4.0), hd.zeros(())

    def body():
        np.add(total, np.linalg.norm(np.pad(x, 1, "edge"), 1) + np.nanmean(x) + np.dot(2, x).max(), out=total)

    graph = hd.capture(body)
    x += 1
    graph.launch()
    assert float(total) == 15 + 2.5 + 8


@runs_text
def test_a_kernel_knows_the_forms():
    @hd.kernel
    def length(i, points, lengths):
        lengths[i] = hd.power(hd.linalg.norm(points[i]), hd.float32(2)) + hd.dot(points[i], hd.array([1, 0]))

    lengths = hd.zeros(1)
    length.for_each(1, hd.asarray([[3.0, 4.0]]), lengths)
    assert_same(lengths, [28.0])


def test_types_can_be_called_and_are_still_dtypes():
    assert isinstance(hd.float32, np.dtype) and isinstance(np.float32(1), hd.float32)
    assert {np.dtype("float32"): 1}[hd.float32] and hd.float32 != hd.float64
    assert np.zeros(1, hd.int8).dtype == hd.int8 and hd.int16.itemsize == 2
    assert_same(hd.int8(hd.asarray([2.5])) + hd.int8([1]), np.int8([3]))
    assert isinstance(hd.ndarray((2, 3), hd.int8), hd.ndarray) and not isinstance([1], hd.ndarray)


def test_positional_parameters_come_in_numpys_order():
    for twin, form in forms.FORMS.items():
        if hasattr(form, "__signature__") and inspect.isfunction(getattr(twin, "__wrapped__", None)):
            theirs = [*inspect.signature(twin.__wrapped__).parameters.values()]
            for place, ours in enumerate(form.__signature__.parameters.values()):
                if ours.kind is ours.POSITIONAL_OR_KEYWORD and place < len(theirs):
                    assert ours.name == theirs[place].name.removeprefix("a_"), twin


@pytest.mark.parametrize(
    ("code", "usual"),
    [
        ("np.add(x, 0.5, out=hd.ones((2, 3), int))", TypeError),
        ("np.sum(x, 0, out=hd.ones((2, 3)))", ValueError),
        ("x.max(where=x > 0)", ValueError),
        ("x.ravel('K')", ValueError),
        ("np.split(x, 2, 1)", ValueError),
        ("np.percentile(x, 101)", ValueError),
        ("np.pad(x, -1)", ValueError),
        ("np.einsum('ij,jk', x, x)", ValueError),
        ("np.einsum('ij->ik', x)", ValueError),
        ("np.swapaxes(x, 0, 2)", IndexError),
        ("np.nanargmax(x * np.nan)", ValueError),
        ("setattr(x, 'shape', 6)", NotImplementedError),
    ],
)
def test_a_wrong_argument_is_refused(code, usual):
    with pytest.raises(usual) as refusal:
        eval(code, {"hd": hd, "np": np, "x": hd.ones((2, 3))})
    assert isinstance(refusal.value, hd.Error)
