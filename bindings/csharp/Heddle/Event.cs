using static Heddle.Native;

namespace Heddle;

/// <summary>A point in a queue's work, from <see cref="Queue.Record"/>.</summary>
public sealed class Event : IDisposable
{
    // Were the queue finalised first, its failures would be printed, and not thrown by a wait for this event.
    private readonly Queue source;
    private readonly EventHandle handle;

    internal Event(Queue source, EventHandle handle) => (this.source, this.handle) = (source, handle);

    /// <summary>Whether the event has been reached.</summary>
    public bool IsReady
    {
        get
        {
            Check(heddle_event_ready(Handle, out int ready));
            return ready != 0;
        }
    }

    internal EventHandle Handle => Live(handle, nameof(Event));

    /// <summary>The device's time between two of its events. Waits for both.</summary>
    public static TimeSpan Elapsed(Event start, Event stop)
    {
        ArgumentNullException.ThrowIfNull(start);
        ArgumentNullException.ThrowIfNull(stop);
        Check(heddle_event_elapsed_seconds(start.Handle, stop.Handle, out double seconds));
        return TimeSpan.FromSeconds(seconds);
    }

    /// <summary>Blocks until the event is reached.</summary>
    /// <exception cref="HeddleException">Work on its queue failed.</exception>
    public void Wait()
    {
        Check(heddle_event_wait(Handle));
        GC.KeepAlive(source);
    }

    /// <summary>Completes when the event is reached, and fails as <see cref="Wait"/> does.</summary>
    /// <param name="cancellationToken">Ends the wait. The work goes on, and a later wait reports its failure.</param>
    public async Task WaitAsync(CancellationToken cancellationToken = default)
    {
        cancellationToken.ThrowIfCancellationRequested();
        Handle.Retain();
        try
        {
            // A blocked call can't be cancelled, and once abandoned it would swallow the queue's failure.
            while (cancellationToken.CanBeCanceled && !IsReady)
            {
                await Task.Delay(1, cancellationToken).ConfigureAwait(false);
            }
            if (IsReady)
            {
                Wait();
                return;
            }
            // On a thread of its own, so that long kernels can't starve the thread pool.
            await Task.Factory
                .StartNew(Wait, CancellationToken.None, TaskCreationOptions.LongRunning, TaskScheduler.Default)
                .ConfigureAwait(false);
        }
        finally
        {
            handle.DangerousRelease();
        }
    }

    /// <summary>Releases the event. Waits that are under way go on.</summary>
    public void Dispose() => handle.Dispose();
}
