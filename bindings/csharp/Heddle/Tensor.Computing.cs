using System.Runtime.CompilerServices;
using static Heddle.Native;

namespace Heddle;

public sealed partial class Tensor
{
    /// <summary>Applies an element-wise operation to its one, two or three operands.</summary>
    public static Tensor Apply(Op op, params ReadOnlySpan<Operand> operands)
    {
        using var holds = new Holds();
        heddle_operand[] passed = ToNative(operands, holds);
        return Make((out made) => heddle_tensor_apply(op, passed, passed.Length, out made));
    }

    /// <summary>The same, into an existing tensor. The result's type must be of its kind, or a lower one.</summary>
    public static void ApplyInto(Tensor target, Op op, params ReadOnlySpan<Operand> operands)
    {
        using var holds = new Holds();
        heddle_operand[] passed = ToNative(operands, holds);
        CheckAllocating(() => heddle_tensor_apply_into(op, passed, passed.Length, Of(target)));
    }

    /// <summary>The product of matrices or vectors, broadcast over the leading axes.</summary>
    public static Tensor MatMul(Tensor a, Tensor b) => Make((out made) => heddle_tensor_matmul(Of(a), Of(b), out made));

    /// <summary>The sums of products over the last axes of one tensor and as many first axes of the other.</summary>
    public static Tensor TensorDot(Tensor a, Tensor b, int axisCount = 2)
    {
        ArgumentOutOfRangeException.ThrowIfNegative(axisCount);
        ArgumentOutOfRangeException.ThrowIfGreaterThan(axisCount, HEDDLE_TENSOR_MAX_RANK);
        long[] first = [.. Enumerable.Range(0, axisCount).Select(k => (long)k)];
        return TensorDot(a, b, [.. first.Select(k => k - axisCount)], [.. first]);
    }

    /// <summary>
    /// The sums of products over pairs of axes. The result has the other axes of the first, and then of the second.
    /// </summary>
    public static Tensor TensorDot(Tensor a, Tensor b, Axes aAxes, Axes bAxes)
    {
        int count = Axes.CountPairs(aAxes, bAxes);
        return Make((out made) => heddle_tensor_tensordot(Of(a), Of(b), aAxes.Listed, bAxes.Listed, count, out made));
    }

    /// <summary>The sums of <c>Conj(a) * b</c> along an axis of each, broadcast over the others.</summary>
    public static Tensor VecDot(Tensor a, Tensor b, long axis = -1) =>
        Make((out made) => heddle_tensor_vecdot(Of(a), Of(b), axis, out made));

    /// <summary>The elements converted to another type, as a new tensor.</summary>
    public Tensor AsType(DType dtype) => Make((out made) => heddle_tensor_astype(Handle, dtype, out made));

    /// <summary>Combines the elements along axes.</summary>
    /// <param name="reduction">How they are combined.</param>
    /// <param name="axes">By default, all of them.</param>
    /// <param name="keepDims">Whether those axes stay, with a length of one.</param>
    /// <param name="dtype">The type of a sum or a product.</param>
    /// <param name="correction">What a variance takes from the count to get its divisor.</param>
    public Tensor Reduce(
        Reduction reduction, Axes axes = default, bool keepDims = false, DType dtype = DType.None,
        double correction = 0) =>
        Make((out made) => heddle_tensor_reduce(
            reduction, Handle, axes.Listed, axes.Count, keepDims ? 1 : 0, dtype, correction, out made));

    /// <summary>The sum over some axes or all, which has the same bits on every device.</summary>
    public Tensor Sum(Axes axes = default, bool keepDims = false, DType dtype = DType.None) =>
        Reduce(Reduction.Sum, axes, keepDims, dtype);

    /// <summary>The product over some axes or all.</summary>
    public Tensor Prod(Axes axes = default, bool keepDims = false, DType dtype = DType.None) =>
        Reduce(Reduction.Prod, axes, keepDims, dtype);

    /// <summary>The mean over some axes or all.</summary>
    public Tensor Mean(Axes axes = default, bool keepDims = false) => Reduce(Reduction.Mean, axes, keepDims);

    /// <summary>The variance, whose divisor is the count less <paramref name="correction"/>.</summary>
    public Tensor Var(Axes axes = default, bool keepDims = false, double correction = 0) =>
        Reduce(Reduction.Var, axes, keepDims, correction: correction);

    /// <summary>The standard deviation: the root of <see cref="Var"/>.</summary>
    public Tensor Std(Axes axes = default, bool keepDims = false, double correction = 0) =>
        Reduce(Reduction.Std, axes, keepDims, correction: correction);

    /// <summary>The least element, or NaN if there is one.</summary>
    public Tensor Min(Axes axes = default, bool keepDims = false) => Reduce(Reduction.Min, axes, keepDims);

    /// <summary>The greatest element, or NaN if there is one.</summary>
    public Tensor Max(Axes axes = default, bool keepDims = false) => Reduce(Reduction.Max, axes, keepDims);

    /// <summary>The first position of <see cref="Min"/>.</summary>
    public Tensor ArgMin(Axes axes = default, bool keepDims = false) => Reduce(Reduction.ArgMin, axes, keepDims);

    /// <summary>The first position of <see cref="Max"/>.</summary>
    public Tensor ArgMax(Axes axes = default, bool keepDims = false) => Reduce(Reduction.ArgMax, axes, keepDims);

    /// <summary>Whether any element is true.</summary>
    public Tensor Any(Axes axes = default, bool keepDims = false) => Reduce(Reduction.Any, axes, keepDims);

    /// <summary>Whether every element is true.</summary>
    public Tensor All(Axes axes = default, bool keepDims = false) => Reduce(Reduction.All, axes, keepDims);

    /// <summary>Running totals along an axis, after a zero if <paramref name="includeInitial"/> is set.</summary>
    public Tensor CumulativeSum(long axis, DType dtype = DType.None, bool includeInitial = false) =>
        Make((out made) => heddle_tensor_cumulative_sum(Handle, axis, dtype, includeInitial ? 1 : 0, out made));

    /// <summary>Running products along an axis, after a one if <paramref name="includeInitial"/> is set.</summary>
    public Tensor CumulativeProd(long axis, DType dtype = DType.None, bool includeInitial = false) =>
        Make((out made) => heddle_tensor_cumulative_prod(Handle, axis, dtype, includeInitial ? 1 : 0, out made));

    /// <summary>Each element less the one before it along an axis, <paramref name="n"/> times over.</summary>
    public Tensor Diff(long axis = -1, long n = 1) => Make((out made) => heddle_tensor_diff(Handle, axis, n, out made));

    /// <summary>A copy that is sorted along an axis. The sort is stable, and NaNs come last.</summary>
    public Tensor Sort(long axis = -1, bool descending = false) =>
        Make((out made) => heddle_tensor_sort(Handle, axis, descending ? 1 : 0, out made));

    /// <summary>The indices that <see cref="Sort"/> an axis.</summary>
    public Tensor ArgSort(long axis = -1, bool descending = false) =>
        Make((out made) => heddle_tensor_argsort(Handle, axis, descending ? 1 : 0, out made));

    /// <summary>Exponentials that sum to one along an axis.</summary>
    public Tensor Softmax(long axis = -1) => Make((out made) => heddle_tensor_softmax(Handle, axis, out made));

    private static TensorHandle Of(
        Tensor tensor, [CallerArgumentExpression(nameof(tensor))] string name = "") =>
        tensor?.Handle ?? throw new ArgumentNullException(name);

    private static heddle_operand[] ToNative(ReadOnlySpan<Operand> operands, Holds holds) =>
        Array.ConvertAll(operands.ToArray(), each => each.ToNative(holds));

    /// <summary>Each element, brought within the two bounds.</summary>
    public static Tensor Clip(Tensor x, Operand min, Operand max) => Apply(Op.Clip, x, min, max);

    /// <summary>The element of <paramref name="a"/> where the condition holds, and else that of the other.</summary>
    public static Tensor Where(Tensor condition, Operand a, Operand b) => Apply(Op.Where, condition, a, b);
}
