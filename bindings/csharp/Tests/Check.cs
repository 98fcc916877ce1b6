using System.Runtime.CompilerServices;

namespace Heddle.Tests;

internal sealed class SkippedException(string why) : Exception(why);

internal sealed class CheckException(string what) : Exception(what);

/// <summary>Assertions, and what the tests share.</summary>
internal static class Check
{
    internal static readonly Kernel Saxpy = new("saxpy", "float a, const float* x, float* y", "y[i] += a * x[i];");

    /// <summary>Adds one to an element after some milliseconds of arithmetic that no compiler can skip.</summary>
    internal static readonly Kernel SlowIncrement = new("slow_increment", "int steps, int* x", """
        unsigned state = x[i] | 1;
        for (int k = 0; k < steps; ++k) { state ^= state << 13; state ^= state >> 17; state ^= state << 5; }
        x[i] += state != 0;
        """);

    internal static readonly Kernel RequirePositive = new("require_positive", "int x", "HEDDLE_CHECK(x > 0);");

    internal static bool IsCpu(Queue queue) => queue.Device.Policy is Policy.Sequential or Policy.Threads;

    internal static void SkipUnless(bool condition, string why)
    {
        if (!condition)
        {
            throw new SkippedException(why);
        }
    }

    /// <summary>Keeps a device busy for some milliseconds. A CPU device has finished on return.</summary>
    internal static void Stall(Queue queue)
    {
        using var counter = new Buffer<int>(queue, 1);
        queue.EnqueueFill(counter, 0);
        queue.Launch(SlowIncrement, 1, 1_000_000, counter);
    }

    internal static void Collect()
    {
        GC.Collect();
        GC.WaitForPendingFinalizers();
    }

    internal static T[] Make<T>(int length, Func<int, T> element) => [.. Enumerable.Range(0, length).Select(element)];

    internal static void True(bool condition, [CallerArgumentExpression(nameof(condition))] string text = "")
    {
        if (!condition)
        {
            throw new CheckException($"{text} is false");
        }
    }

    internal static void Equal<T>(T expected, T actual)
    {
        if (!EqualityComparer<T>.Default.Equals(expected, actual))
        {
            throw new CheckException($"expected {expected}, but got {actual}");
        }
    }

    internal static void Same<T>(ReadOnlySpan<T> expected, ReadOnlySpan<T> actual)
    {
        Equal(expected.Length, actual.Length);
        int at = expected.CommonPrefixLength(actual);
        if (at < expected.Length)
        {
            throw new CheckException($"element {at} should be {expected[at]}, but is {actual[at]}");
        }
    }

    internal static TException Throws<TException>(Action action, string mentions = "") where TException : Exception
    {
        try
        {
            action();
        }
        catch (TException thrown)
        {
            True(thrown.Message.Contains(mentions), $"that \"{thrown.Message}\" mentions \"{mentions}\"");
            return thrown;
        }
        throw new CheckException($"no {typeof(TException).Name} was thrown");
    }

    internal static void Fails(ErrorCode code, Action action, string mentions = "")
    {
        HeddleException thrown = Throws<HeddleException>(action, mentions);
        True(thrown.Code == code, $"that \"{thrown.Message}\" has the code {code}, not {thrown.Code},");
    }
}
