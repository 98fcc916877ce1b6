using static Heddle.Native;

namespace Heddle;

public sealed unsafe partial class Queue
{
    /// <summary>Calls <paramref name="body"/> once, and records the work that it adds without running any.</summary>
    /// <remarks>
    /// Meanwhile, waits and copies of managed memory throw, and other threads that use the queue are held back, so
    /// the body can't be asynchronous. If it throws, the recording is abandoned and its exception is thrown here.
    /// </remarks>
    public Graph Capture(Action body)
    {
        GraphHandle made = null!;
        Recording.Run(Variables.Watched(body, this), () => heddle_capture(Handle, Recording.Callback, null, out made));
        return new Graph(made);
    }

    /// <summary>Adds recorded work, which was captured on this queue's device.</summary>
    public void Launch(Graph graph)
    {
        ArgumentNullException.ThrowIfNull(graph);
        Check(heddle_graph_launch(graph.Handle, Handle));
    }

    /// <summary>Records a body as <see cref="Capture"/> does, and runs it while a condition is true.</summary>
    /// <param name="condition">One element, which is read before each round, on the device where it can be.</param>
    /// <param name="limit">The most rounds to run.</param>
    /// <param name="body">Adds the work of one round. It is called once.</param>
    /// <returns>The rounds run, for which it waits.</returns>
    public long RepeatWhile(BufferView<bool> condition, long limit, Action body)
    {
        using var holds = new Holds();
        bool* flag = OneFlag(condition, holds);
        long* rounds = stackalloc long[1];
        Recording.Run(Variables.Watched(body, this), () => heddle_repeat_while(Handle, flag, limit, Recording.Callback, null, rounds));
        return *rounds;
    }

    /// <summary>Adds such a loop without waiting for it, so it can be part of a capture or another loop.</summary>
    /// <inheritdoc cref="RepeatWhile" path="/param"/>
    public void EnqueueRepeatWhile(BufferView<bool> condition, long limit, Action body)
    {
        using var holds = new Holds();
        bool* flag = OneFlag(condition, holds);
        Recording.Run(Variables.Watched(body, this), () => heddle_repeat_while(Handle, flag, limit, Recording.Callback, null, null));
    }

    private static bool* OneFlag(BufferView<bool> condition, Holds holds)
    {
        ArgumentNullException.ThrowIfNull(condition);
        ArgumentOutOfRangeException.ThrowIfNotEqual(condition.Length, 1);
        return condition.Keep(holds);
    }
}
