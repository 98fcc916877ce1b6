using static Heddle.Native;

namespace Heddle;

/// <summary>A way of running loops, and whether it works on this machine.</summary>
public sealed unsafe record Backend
{
    private Backend(Policy policy)
    {
        Check(heddle_backend_available(policy, out int available, out byte* reason));
        (Policy, IsAvailable, Reason) = (policy, available != 0, Text(reason));
    }

    /// <summary>Which one it is.</summary>
    public Policy Policy { get; }

    /// <summary>Whether it has a device.</summary>
    public bool IsAvailable { get; }

    /// <summary>Why it is unavailable, if it is.</summary>
    public string Reason { get; }

    /// <summary>The native library's version.</summary>
    public static Version LibraryVersion => Version.Parse(Text(heddle_version()));

    /// <summary>Every back end. Asking loads the vendors' drivers.</summary>
    public static IReadOnlyList<Backend> List() =>
        [.. Enum.GetValues<Policy>().Where(policy => policy != Policy.None).Select(Of)];

    /// <summary>One back end.</summary>
    public static Backend Of(Policy policy) => new(policy);
}
