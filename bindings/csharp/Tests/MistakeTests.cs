namespace Heddle.Tests;

/// <summary>What a new user is likeliest to get wrong, and what each is told.</summary>
public static class MistakeTests
{
    public static void AKernelSaysWhichArgumentIsWrong(Queue queue)
    {
        using var x = new Buffer<float>(queue, [1f, 2f]);
        using var y = new Buffer<float>(queue, [1f, 2f]);
        using var doubles = new Buffer<double>(queue, [1.0, 2.0]);
        Fails(ErrorCode.TypeMismatch, () => queue.Launch(Saxpy, 2, 2.0, x, y), "`float a`");
        Fails(ErrorCode.TypeMismatch, () => queue.Launch(Saxpy, 2, 2f, doubles, y), "float64");
        Fails(ErrorCode.InvalidArgument, () => queue.Launch(Saxpy, 2, x, y), "3 arguments");
        Fails(ErrorCode.OutOfBounds, () => queue.Launch(Saxpy, 3, 2f, x, y), "2 elements");
        Throws<ArgumentException>(() => queue.Launch(Saxpy, 2, 2f, new float[2], y), "Copy it into a Buffer");
    }

    public static void ATensorSaysWhatDoesNotFit(Queue queue)
    {
        using Tensor x = Tensor.Ones([2], queue: queue), longer = Tensor.Ones([3], queue: queue);
        using Tensor here = x.Clone(Device.Select("threads")), there = x.Clone(Device.Select("sim"));
        Fails(ErrorCode.TypeMismatch, () => x.ToArray<float>(), "holds float64, not float32");
        Fails(ErrorCode.ShapeMismatch, () => _ = x + longer, "(2,) and (3,)");
        Fails(ErrorCode.NotAccessible, () => _ = here + there, "on threads and another on sim");
        Throws<HeddleException>(() => x.Item<double>(), "isn't one number");
        Fails(ErrorCode.InvalidArgument, () => Device.Select("gpu"), "Use auto, sequential, threads, cuda");
    }

    public static void WhatWasDisposedIsNamed(Queue queue)
    {
        var buffer = new Buffer<float>(queue, 1);
        var other = new Queue(queue.Device);
        var kernel = new Kernel("nothing", "", "");
        Event reached = queue.Record();
        Graph graph = queue.Capture(() => { });
        Tensor escaped = null!;
        Tensor.Scope(() => { escaped = Tensor.Ones([1], queue: queue); });
        foreach (IDisposable each in new IDisposable[] { buffer, other, kernel, reached, graph })
        {
            each.Dispose();
            each.Dispose();
        }
        Throws<ObjectDisposedException>(() => queue.ToArray(buffer), "The Buffer was disposed");
        Throws<ObjectDisposedException>(other.Wait, "The Queue was disposed");
        Throws<ObjectDisposedException>(() => queue.Launch(kernel, 1), "The Kernel was disposed");
        Throws<ObjectDisposedException>(reached.Wait, "The Event was disposed");
        Throws<ObjectDisposedException>(() => queue.Launch(graph), "The Graph was disposed");
        Throws<ObjectDisposedException>(() => _ = escaped + 1, "Tensor.Scope");
    }
}
