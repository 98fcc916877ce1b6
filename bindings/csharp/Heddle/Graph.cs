using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using static Heddle.Native;

namespace Heddle;

/// <summary>Recorded work, from <see cref="Queue.Capture"/>. It keeps alive the buffers that it uses.</summary>
public sealed class Graph : IDisposable
{
    private readonly GraphHandle handle;

    internal Graph(GraphHandle handle) => this.handle = handle;

    internal GraphHandle Handle => Live(handle, nameof(Graph));

    /// <summary>Releases the graph. Launches that are under way go on.</summary>
    public void Dispose() => handle.Dispose();
}

/// <summary>A body that the library calls back, on the calling thread, to record its work.</summary>
internal sealed unsafe class Recording
{
    [ThreadStatic]
    private static Recording? current;

    private readonly Action body;
    private ExceptionDispatchInfo? failure;

    private Recording(Action body) => this.body = body;

    /// <summary>Whether this thread is inside a body.</summary>
    internal static bool IsUnderWay => current is not null;

    internal static delegate* unmanaged<void*, ErrorCode> Callback => &CallBody;

    /// <summary>Makes a call that passes <see cref="Callback"/>, and throws what the body or the call did.</summary>
    internal static void Run(Action body, Func<ErrorCode> call)
    {
        ArgumentNullException.ThrowIfNull(body);
        Recording? outer = current;
        Recording recording = current = new Recording(body);
        try
        {
            Check(call());
        }
        catch (HeddleException) when (recording.failure is not null)
        {
            recording.failure.Throw();
        }
        finally
        {
            current = outer;
        }
    }

    // An exception that unwound into the library would end the process.
    [UnmanagedCallersOnly]
    private static ErrorCode CallBody(void* state)
    {
        Recording recording = current!;
        try
        {
            recording.body();
            return ErrorCode.Ok;
        }
        catch (Exception failure)
        {
            recording.failure = ExceptionDispatchInfo.Capture(failure);
            return ErrorCode.Unknown;
        }
    }
}
