using Heddle.Translation;
using static Heddle.Native;

namespace Heddle;

public static unsafe partial class Compute
{
    /// <summary>A new array of what a lambda gives for each element. It may capture numbers and structs.</summary>
    /// <exception cref="HeddleException">The lambda can't be translated. The message gives the line.</exception>
    public static TResult[] Map<T, TResult>(ReadOnlySpan<T> x, Func<T, TResult> formula, Queue? queue = null)
        where T : unmanaged where TResult : unmanaged
    {
        fixed (T* first = x)
        {
            return Map<TResult>(formula, queue, Input(first, x.Length));
        }
    }

    /// <summary>A new array of what a lambda gives for each pair of elements.</summary>
    /// <exception cref="ArgumentException">The lengths differ.</exception>
    public static TResult[] Map<TA, TB, TResult>(
        ReadOnlySpan<TA> a, ReadOnlySpan<TB> b, Func<TA, TB, TResult> formula, Queue? queue = null)
        where TA : unmanaged where TB : unmanaged where TResult : unmanaged
    {
        Lengths.RequireSame(a.Length, b.Length);
        fixed (TA* left = a)
        fixed (TB* right = b)
        {
            return Map<TResult>(formula, queue, Input(left, a.Length), Input(right, b.Length));
        }
    }

    private static Argument Input<T>(T* first, long length) where T : unmanaged =>
        Argument.OfPinned(ArgumentKind.ConstPointer, first, length);

    private static TResult[] Map<TResult>(Delegate formula, Queue? queue, params ReadOnlySpan<Argument> inputs)
        where TResult : unmanaged
    {
        TResult[] result = Lengths.NewArray<TResult>(inputs[0].Length);
        var runner = new Kernel.Pipeline(result.Length);
        Lambda.Run(Queue.OrDefault(queue), formula, Use.Map, runner, [.. inputs, Argument.Out(result)]);
        return result;
    }
}
