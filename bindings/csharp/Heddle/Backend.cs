using static Heddle.Native;

namespace Heddle;

/// <summary>A way of running loops, and whether it works on this machine.</summary>
/// <param name="Policy">Which one it is.</param>
/// <param name="IsAvailable">Whether it has a device.</param>
/// <param name="Reason">Why it is unavailable, if it is.</param>
public sealed unsafe record Backend(Policy Policy, bool IsAvailable, string Reason)
{
    /// <summary>The native library's version.</summary>
    public static Version LibraryVersion => Version.Parse(Text(heddle_version()));

    /// <summary>Every back end. Asking loads the vendors' drivers.</summary>
    public static IReadOnlyList<Backend> List() =>
        [.. Enum.GetValues<Policy>().Where(policy => policy != Policy.None).Select(Of)];

    /// <summary>One back end.</summary>
    public static Backend Of(Policy policy)
    {
        Check(heddle_backend_available(policy, out int available, out byte* reason));
        return new Backend(policy, available != 0, Text(reason));
    }
}
