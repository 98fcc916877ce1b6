using static Heddle.Native;

namespace Heddle;

/// <summary>
/// Work for one device, which runs in order and may finish after the call that added it. Any thread may use it.
/// </summary>
public sealed partial class Queue : IDisposable, IEquatable<Queue>
{
    private readonly QueueHandle handle;
    private readonly bool isShared;

    /// <summary>A new queue.</summary>
    /// <param name="device">Where its work runs. Null means <see cref="Device.Default"/>.</param>
    /// <param name="priority">A hint for choosing among queues that all have work ready.</param>
    public Queue(Device? device = null, Priority priority = Priority.Normal)
    {
        Device = device ?? Device.Default;
        Check(heddle_queue_create(Device.Handle, priority, out handle));
    }

    internal Queue(Device device, QueueHandle handle, bool isShared = false) =>
        (Device, this.handle, this.isShared) = (device, handle, isShared);

    /// <summary>Where the queue's work runs.</summary>
    public Device Device { get; }

    internal QueueHandle Handle => Live(handle, nameof(Queue));

    /// <summary>A queue on a vendor's stream, which belongs to the device and must outlive the queue.</summary>
    public static unsafe Queue Adopt(Device device, nint stream)
    {
        ArgumentNullException.ThrowIfNull(device);
        Check(heddle_queue_adopt(device.Handle, (void*)stream, out QueueHandle made));
        return new Queue(device, made);
    }

    /// <summary>The vendor's stream, or zero on a CPU device. It lasts as long as the queue.</summary>
    public unsafe nint GetNativeStream()
    {
        Check(heddle_queue_get_native(Handle, out void* stream));
        return (nint)stream;
    }

    /// <summary>Blocks until all work so far has finished.</summary>
    /// <exception cref="HeddleException">Some of that work failed. Each failure is thrown once.</exception>
    public void Wait() => Check(heddle_queue_wait(Handle));

    /// <summary>Completes when all work so far has finished, and fails as <see cref="Wait"/> does.</summary>
    /// <param name="cancellationToken">Ends the wait. The work goes on, and a later wait reports its failure.</param>
    /// <remarks>
    /// It blocks no thread of the pool. With a cancellation token it polls, which can add a few milliseconds.
    /// </remarks>
    public async Task WaitAsync(CancellationToken cancellationToken = default)
    {
        using Event reached = Record();
        await reached.WaitAsync(cancellationToken).ConfigureAwait(false);
    }

    /// <summary>A new event, which is reached when all work so far has finished.</summary>
    public Event Record()
    {
        Check(heddle_queue_record(Handle, out EventHandle made));
        return new Event(this, made);
    }

    /// <summary>Holds this queue's later work back until an event of any device is reached.</summary>
    public void WaitFor(Event reached)
    {
        ArgumentNullException.ThrowIfNull(reached);
        Check(heddle_queue_wait_for(Handle, reached.Handle));
    }

    /// <summary>Holds later work back until the work so far on a vendor's stream of this device is done.</summary>
    public unsafe void WaitForStream(nint stream) => Check(heddle_queue_wait_for_stream(Handle, (void*)stream));

    /// <summary>Holds the later work on a vendor's stream back until this queue's work so far is done.</summary>
    public unsafe void HoldStream(nint stream) => Check(heddle_queue_hold_stream(Handle, (void*)stream));

    /// <summary>Whether two objects stand for one queue. One that has been disposed equals only itself.</summary>
    public bool Equals(Queue? other)
    {
        if (other is null || other == this || handle.IsClosed || other.handle.IsClosed)
        {
            return other == this;
        }
        Check(heddle_queue_equal(Handle, other.Handle, out int equal));
        return equal != 0;
    }

    /// <inheritdoc/>
    public override bool Equals(object? obj) => Equals(obj as Queue);

    /// <inheritdoc/>
    public override int GetHashCode() => Device.GetHashCode();

    /// <summary>Ends this use of the queue. The last use, which may be a tensor's, waits for its work.</summary>
    public void Dispose()
    {
        if (!isShared)
        {
            handle.Dispose();
        }
    }

    internal static Queue DefaultOf(Device device)
    {
        Check(heddle_device_default_queue(device.Handle, out QueueHandle made));
        return new Queue(device, made, isShared: true);
    }

    internal static Queue OrDefault(Queue? queue) => queue ?? Device.Default.DefaultQueue;
}
