using System.Runtime.CompilerServices;
using static Heddle.Native;

namespace Heddle;

// A negative axis counts from the end.
public sealed partial class Tensor
{
    /// <summary>
    /// The elements at a subscript such as <c>[1, ..^1]</c>, as in NumPy: a view, unless an entry is a tensor or
    /// integers pick one element.
    /// To set them to a number, use <see cref="Assign(ReadOnlySpan{Subscript}, Operand)"/>.
    /// </summary>
    [IndexerName("Elements")]
    public Tensor this[params ReadOnlySpan<Subscript> at]
    {
        get
        {
            using var holds = new Holds();
            heddle_subscript[] passed = ToNative(at, holds);
            Maker index = (out made) => heddle_tensor_index(Handle, passed, passed.Length, out made);
            Tensor picked = passed.Any(each => each.kind == SubscriptKind.Tensor) ? Make(index) : MakeView(index);
            if (picked.Rank > 0 || passed.Any(each => each.kind != SubscriptKind.Integer))
            {
                return picked;
            }
            using (picked)
            {
                return picked.AsType(DType);
            }
        }
        set => Assign(at, value);
    }

    /// <summary>Joins tensors along an axis that they have.</summary>
    public static Tensor Concat(ReadOnlySpan<Tensor> parts, long axis = 0)
    {
        using var holds = new Holds();
        nint[] passed = ToNative(parts, holds);
        return Make((out made) => heddle_tensor_concat(passed, (nuint)passed.Length, axis, out made));
    }

    /// <summary>Joins tensors of one shape along a new axis.</summary>
    public static Tensor Stack(ReadOnlySpan<Tensor> parts, long axis = 0)
    {
        using var holds = new Holds();
        nint[] passed = ToNative(parts, holds);
        return Make((out made) => heddle_tensor_stack(passed, (nuint)passed.Length, axis, out made));
    }

    /// <summary>Sets every element, with broadcasting.</summary>
    public void Assign(Operand value) => Assign([], value);

    /// <summary>Sets the elements at a subscript, as if the value were copied first.</summary>
    public void Assign(ReadOnlySpan<Subscript> at, Operand value)
    {
        using var holds = new Holds();
        heddle_subscript[] passed = ToNative(at, holds);
        heddle_operand source = value.ToNative(holds);
        CheckAllocating(() => heddle_tensor_assign(Handle, passed, passed.Length, [source]));
    }

    /// <summary>Adds to the elements at a subscript. One that is picked several times gets all its values.</summary>
    public void AddAt(ReadOnlySpan<Subscript> at, Operand value)
    {
        using var holds = new Holds();
        heddle_subscript[] passed = ToNative(at, holds);
        heddle_operand source = value.ToNative(holds);
        CheckAllocating(() => heddle_tensor_add_at(Handle, passed, passed.Length, [source]));
    }

    /// <summary>A view of another shape where the strides allow one, and else a copy. One extent may be -1.</summary>
    public Tensor Reshape(params long[] shape) =>
        MakeView((out made) => heddle_tensor_reshape(Handle, shape, RankOf(shape), out made));

    /// <summary>A view with the axes in this order, or by default reversed.</summary>
    public Tensor PermuteDims(Axes order = default) =>
        MakeView((out made) => heddle_tensor_permute_dims(Handle, order.Listed, order.Count, out made));

    /// <summary>A view with some axes in new places, and the others in their old order.</summary>
    public Tensor MoveAxis(Axes source, Axes destination)
    {
        int count = Axes.CountPairs(source, destination);
        return MakeView(
            (out made) => heddle_tensor_moveaxis(Handle, source.Listed, destination.Listed, count, out made));
    }

    /// <summary>A view with the axes reversed.</summary>
    public Tensor Transpose() => PermuteDims();

    /// <summary>A view that repeats elements, and can't be written.</summary>
    public Tensor BroadcastTo(params long[] shape) =>
        MakeView((out made) => heddle_tensor_broadcast_to(Handle, shape, RankOf(shape), out made));

    /// <summary>A view with a new axis of length one.</summary>
    public Tensor ExpandDims(long axis) => MakeView((out made) => heddle_tensor_expand_dims(Handle, axis, out made));

    /// <summary>A view without these axes of length one, or by default without all such.</summary>
    public Tensor Squeeze(Axes axes = default) =>
        MakeView((out made) => heddle_tensor_squeeze(Handle, axes.Listed, axes.Count, out made));

    /// <summary>A view in which these axes run backwards, or by default all of them.</summary>
    public Tensor Flip(Axes axes = default) =>
        MakeView((out made) => heddle_tensor_flip(Handle, axes.Listed, axes.Count, out made));

    /// <summary>The slices at these indices along an axis.</summary>
    public Tensor Take(Tensor indices, long axis) =>
        Make((out made) => heddle_tensor_take(Handle, Of(indices), axis, out made));

    /// <summary>For each position of <paramref name="indices"/>, the element that it names along an axis.</summary>
    public Tensor TakeAlongAxis(Tensor indices, long axis = -1) =>
        Make((out made) => heddle_tensor_take_along_axis(Handle, Of(indices), axis, out made));

    /// <summary>The indices of the elements that aren't zero, in index order, as a row for each axis.</summary>
    public Tensor NonZero() => Make((out made) => heddle_tensor_nonzero(Handle, out made));

    /// <summary>The elements moved up an axis. Those that pass its end come round to its start.</summary>
    public Tensor Roll(long shift, long axis) => Make((out made) => heddle_tensor_roll(Handle, shift, axis, out made));

    /// <summary>Each slice along an axis, several times in a row.</summary>
    /// <param name="counts">A number, or a vector with one for each slice, whose total it waits for.</param>
    /// <param name="axis">The axis that grows.</param>
    public Tensor Repeat(Operand counts, long axis)
    {
        using var holds = new Holds();
        heddle_operand passed = counts.ToNative(holds);
        return Make((out made) => heddle_tensor_repeat(Handle, [passed], axis, out made));
    }

    /// <summary>Copies of the whole, side by side. The counts line up with the last axes.</summary>
    public Tensor Tile(params long[] counts)
    {
        ArgumentNullException.ThrowIfNull(counts);
        return Make((out made) => heddle_tensor_tile(Handle, counts, counts.Length, out made));
    }

    /// <summary>Each matrix, with zeros above the diagonal that is <paramref name="k"/> above the main one.</summary>
    public Tensor Tril(long k = 0) => Make((out made) => heddle_tensor_tril(Handle, k, out made));

    /// <summary>Each matrix, with zeros below the diagonal that is <paramref name="k"/> above the main one.</summary>
    public Tensor Triu(long k = 0) => Make((out made) => heddle_tensor_triu(Handle, k, out made));

    private static heddle_subscript[] ToNative(ReadOnlySpan<Subscript> at, Holds holds) =>
        Array.ConvertAll(at.ToArray(), each => each.ToNative(holds));

    private static nint[] ToNative(ReadOnlySpan<Tensor> parts, Holds holds) =>
        Array.ConvertAll(parts.ToArray(), part => holds.Keep(Of(part)));
}
