using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Runtime.InteropServices.Marshalling;

[assembly: DisableRuntimeMarshalling]
[module: SkipLocalsInit]

namespace Heddle;

/// <summary>The C interface. Its declarations are in Native.g.cs; this part turns statuses into exceptions.</summary>
internal static unsafe partial class Native
{
    /// <summary>Call it at once, since the message belongs to this thread.</summary>
    internal static void Check(ErrorCode status)
    {
        if (status != ErrorCode.Ok)
        {
            Throw(status);
        }
    }

    /// <summary>
    /// Checks a call that allocates. If memory has run out, it may be held by objects that nobody disposed, so they
    /// are finalised and the call is made once more.
    /// </summary>
    internal static void CheckAllocating(Func<ErrorCode> call)
    {
        ErrorCode status = call();
        // A finaliser may need the queue that this thread holds for a capture.
        if (status == ErrorCode.OutOfMemory && !Recording.IsUnderWay)
        {
            _ = heddle_get_last_error();
            GC.Collect();
            GC.WaitForPendingFinalizers();
            status = call();
        }
        Check(status);
    }

    /// <summary>The marshaller would refuse a closed handle too, but wouldn't say whose it was.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal static T Live<T>(T handle, string owner, string? message = null) where T : NativeHandle
    {
        if (handle.IsClosed)
        {
            ThrowDisposed(owner, message);
        }
        return handle;
    }

    internal static string Text(byte* utf8) => Utf8StringMarshaller.ConvertToManaged(utf8) ?? "";

    [DoesNotReturn]
    private static void Throw(ErrorCode status)
    {
        _ = heddle_get_last_error();
        throw new HeddleException(status, Text(heddle_last_error_message()));
    }

    [DoesNotReturn]
    internal static void ThrowDisposed(string owner, string? message = null) =>
        throw new ObjectDisposedException(owner, message ?? $"The {owner} was disposed.");

    /// <summary>Passes UTF-8, and refuses a text that C would cut short.</summary>
    [CustomMarshaller(typeof(string), MarshalMode.ManagedToUnmanagedIn, typeof(TextMarshaller))]
    internal static class TextMarshaller
    {
        public static byte* ConvertToUnmanaged(string? text) => text?.Contains('\0') == true
            ? throw new ArgumentException("A text for Heddle can't hold a null character.")
            : Utf8StringMarshaller.ConvertToUnmanaged(text);

        public static void Free(byte* utf8) => Utf8StringMarshaller.Free(utf8);
    }
}

/// <summary>A handle that is released once, by its last user or by the finaliser.</summary>
internal abstract class NativeHandle() : SafeHandle(0, ownsHandle: true)
{
    private long pressure;

    public sealed override bool IsInvalid => handle == 0;

    /// <summary>Whether its owner has let go. Others that retain it may still keep it open.</summary>
    internal bool IsDisposed { get; private set; }

    /// <summary>Tells the collector how much memory waits for this small object's finaliser.</summary>
    internal void Weigh(long bytes)
    {
        if (bytes > 0)
        {
            pressure = bytes;
            GC.AddMemoryPressure(bytes);
        }
    }

    /// <summary>Keeps the handle open until a matching <see cref="SafeHandle.DangerousRelease"/>.</summary>
    internal void Retain()
    {
        bool taken = false;
        DangerousAddRef(ref taken);
    }

    protected abstract ErrorCode Release();

    protected sealed override void Dispose(bool disposing)
    {
        IsDisposed = true;
        base.Dispose(disposing);
    }

    protected sealed override bool ReleaseHandle()
    {
        if (pressure > 0)
        {
            GC.RemoveMemoryPressure(pressure);
        }
        return Release() == ErrorCode.Ok;
    }
}
