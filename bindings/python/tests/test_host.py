"""What NumPy runs on downloaded copies still gives its results, and loses no write."""

import numpy as np
import pytest

import heddle as hd
from scripts import assert_as_numpy, lines
from support import assert_same

ON_HOST = """
np.linalg.solve(s, b), np.linalg.eigh(s + s.T).eigenvalues, np.linalg.det(s), np.linalg.norm(a, 2)
np.fft.irfft(np.fft.fftshift(v)), np.polyfit(w, v, 2)
np.unravel_index(a.argmax(), a.shape), np.insert(v, [2, 4], 9)
np.pad(v, 2, "mean"), np.percentile(v, 30, method="hazen")
np.unique(n), np.unique(k % 2, axis=0), np.sum(a=a)
np.gcd(k, 6), np.add.reduceat(v, [0, 3]), np.subtract.reduce(a), np.apply_along_axis(sorted, 1, a)
np.where(m, "yes", "no"), np.array(["a"]), np.sort(["b", "a"]), f.view(np.int32), k.tobytes()
np.sum(a, 1, None, v[:3]) is not None, np.gcd(k, 6, out=k) is k, np.divmod(a, 2, out=(a, s[:3]))
np.multiply.at(v, i, 2), np.fill_diagonal(b.T, 1, wrap=True), np.fft.irfft(w, 4, out=s[0])
c = numpy.ones(7); c += v; np.copyto(c[:2], w[:2]); np.cumsum(v[:3], out=c[4:]); c.tolist()
np.random.seed(1); np.random.rand(2), np.random.normal(1, 2), np.random.normal(size=2), np.random.uniform()
np.random.default_rng(1).permutation(v).tolist()
np.random.default_rng(1).integers(0, 9, (2, 3)), np.random.RandomState(2).randn(2)
"""


@pytest.mark.parametrize("line", lines(ON_HOST))
def test_numpy_runs_the_rest(line):
    assert_as_numpy(line)


def test_heddles_shuffle_moves_rows_and_a_lists_items():
    a, x = np.arange(12).reshape(6, 2), hd.arange(12).reshape(6, 2)
    rows = list(x.copy())
    np.random.default_rng(3).shuffle(a)
    hd.random.default_rng(3).shuffle(x)
    hd.random.default_rng(3).shuffle(rows)
    assert_same(x, a)
    assert_same(hd.stack(rows), a)


@pytest.mark.filterwarnings("ignore:you are shuffling")
@pytest.mark.parametrize("generator", [np.random.default_rng, np.random.RandomState])
@pytest.mark.parametrize("shape", [(24,), (12, 2), (4, 3, 2)])
def test_numpys_own_shuffle_loses_no_row(generator, shape):
    a, x = np.arange(24).reshape(shape), hd.arange(24).reshape(shape)
    generator(3).shuffle(a)
    generator(3).shuffle(x)
    assert_same(x, a)


def test_a_row_that_python_took_stays_a_view():
    x = hd.arange(6).reshape(3, 2)
    first, _, last = [x[k] for k in range(3)]
    x[2] = first
    assert last.tolist() == [0, 1]


@pytest.mark.parametrize(
    "view", [np.asarray, np.ascontiguousarray, np.trim_zeros, np.imag, lambda x: x.view(np.int64)]
)
def test_a_write_that_could_not_reach_the_tensor_is_refused(view):
    with pytest.raises(ValueError, match="read-only"):
        view(hd.arange(3.0))[0] = 9


def test_a_copy_that_was_asked_for_can_be_written():
    x = hd.arange(3)
    for copy in (np.array(x), np.asarray(x, float), np.asarray(x, copy=True)):
        copy[0] = 9
    assert_same(x, [0, 1, 2])


def test_pieces_of_an_array_stay_its_views():
    a = np.zeros(4)
    np.split(a, hd.asarray([1]))[1][:] = 1
    assert a.tolist() == [0, 1, 1, 1]


def test_numpy_reads_archives_and_open_files(tmp_path):
    hd.savez(tmp_path / "x.npz", x=hd.arange(3))
    with hd.load(tmp_path / "x.npz") as archive, (tmp_path / "x.npy").open("wb+") as file:
        hd.save(file, archive["x"])
        file.seek(0)
        assert_same(hd.load(file), [0, 1, 2])


def test_another_library_gets_its_turn():
    class Other:
        def __array_function__(self, *call):
            return "mine"

    assert np.concatenate([hd.ones(2), Other()]) == "mine"


def test_a_name_that_numpy_lacks_too_is_missing():
    assert hd.floating is np.floating and hd.linalg.LinAlgError is np.linalg.LinAlgError
    with pytest.raises(AttributeError, match="'heddle' has no attribute 'summ'"):
        _ = hd.summ
