using System.Runtime.InteropServices;
using static Heddle.Native;

namespace Heddle;

// A buffer and a tensor can be views of each other's memory.
public sealed unsafe partial class Tensor : IElements
{
    internal static Tensor Over<T>(Queue queue, BufferView<T> view, long[]? shape) where T : unmanaged
    {
        ArgumentNullException.ThrowIfNull(queue);
        heddle_layout memory = LayoutOf((T*)view.Address, view.Length, shape ?? [view.Length]);
        view.Owner?.Retain();
        void* owner = (void*)GCHandle.ToIntPtr(GCHandle.Alloc(view.Owner));
        TensorHandle made;
        try
        {
            Check(heddle_tensor_adopt(queue.Handle, [memory], &OnFinished, owner, out made));
        }
        catch
        {
            LetGo(owner);
            throw;
        }
        return new Tensor(made);
    }

    /// <summary>The tensor's own memory as a buffer, with no copy. Order its use after the tensor's queue.</summary>
    /// <remarks>Until the buffer is disposed, steps that read the tensor run at once, and aren't fused.</remarks>
    /// <typeparam name="T">Exactly the tensor's type.</typeparam>
    /// <exception cref="InvalidOperationException">The elements are scattered or read-only.</exception>
    public Buffer<T> AsBuffer<T>() where T : unmanaged
    {
        RequireType<T>();
        heddle_layout memory = default;
        LoanHandle loan = null!;
        CheckAllocating(() => heddle_tensor_lend(Handle, out memory, out loan));
        if (memory.read_only != 0 || (Size > 0 && !IsPacked(memory)))
        {
            loan.Dispose();
            throw new InvalidOperationException(
                "A buffer needs writable elements that lie side by side in index order. Clone the tensor first.");
        }
        return new Buffer<T>((loan, (nint)memory.data), Size, Device, memory.kind);
    }

    /// <summary>The elements, for a kernel's lambda to capture.</summary>
    /// <typeparam name="T">Exactly the tensor's type.</typeparam>
    public TensorView<T> AsView<T>() where T : unmanaged
    {
        RequireType<T>();
        return new TensorView<T>(this);
    }

    nint IElements.FirstElement
    {
        get
        {
            if (handle.IsDisposed)
            {
                return 0;
            }
            try
            {
                Check(heddle_tensor_lend(Handle, out heddle_layout memory, out LoanHandle loan));
                loan.Dispose();
                return (nint)memory.data;
            }
            catch (HeddleException refusal) when (refusal.Code == ErrorCode.Capturing)
            {
                return 0; // It has no values, or waits on another queue, so the body can't use it.
            }
        }
    }

    private static bool IsPacked(heddle_layout memory)
    {
        long stride = 1;
        for (int axis = memory.rank - 1; axis >= 0; stride *= memory.shape[axis--])
        {
            if (memory.shape[axis] > 1 && memory.strides[axis] != stride)
            {
                return false;
            }
        }
        return true;
    }

    // The library calls it on any thread, and nothing in it throws.
    [UnmanagedCallersOnly]
    private static void OnFinished(void* owner) => LetGo(owner);

    private static void LetGo(void* owner)
    {
        var root = GCHandle.FromIntPtr((nint)owner);
        (root.Target as NativeHandle)?.DangerousRelease();
        root.Free();
    }
}
