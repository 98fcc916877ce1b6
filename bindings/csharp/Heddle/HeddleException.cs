namespace Heddle;

/// <summary>A failure that Heddle reports. Its message says what happened, to what, and what to do.</summary>
/// <param name="code">What kind of failure it is.</param>
/// <param name="message">The whole message.</param>
public sealed class HeddleException(ErrorCode code, string message) : Exception(message)
{
    /// <summary>What kind of failure this is. The numbers are the same in every language.</summary>
    public ErrorCode Code { get; } = code;
}
