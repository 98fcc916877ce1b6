namespace Heddle;

/// <summary>
/// A stream of random numbers, the same as that of C++'s <c>hd::philox</c>. It costs nothing to make, so a kernel
/// makes one for each index. Pass it to other methods by <c>ref</c>.
/// </summary>
/// <param name="seed">With the stream, it decides the numbers.</param>
/// <param name="stream">Usually the loop's index.</param>
/// <param name="position">How many 32-bit words to skip.</param>
public struct Philox(long seed, long stream = 0, long position = 0)
{
    private ulong next = (ulong)position;
    private uint a, b, c, d;
    private bool isFilled;

    /// <summary>The next word.</summary>
    public uint NextUInt32()
    {
        ulong slot = next & 3;
        if (slot == 0 || !isFilled)
        {
            Fill(next >> 2);
        }
        next++;
        return slot < 2 ? slot == 0 ? a : b : slot == 2 ? c : d;
    }

    /// <summary>A multiple of 2^-24 in [0, 1), from one word.</summary>
    public float NextSingle() => (int)(NextUInt32() >> 8) * (1f / (1 << 24));

    /// <summary>A multiple of 2^-53 in [0, 1), from two words.</summary>
    public double NextDouble() =>
        ((int)(NextUInt32() >> 11) * (1.0 / (1L << 53))) + (NextUInt32() * (1.0 / (1L << 32)));

    /// <summary>A normal value with mean 0 and deviation 1, from four words.</summary>
    public double NextNormal() => Math.Sqrt(-2 * Math.Log(1 - NextDouble())) * Math.Cos(NextDouble() * Math.Tau);

    /// <summary>An integer in [0, <paramref name="count"/>), without bias.</summary>
    public int Next(int count)
    {
        ArgumentOutOfRangeException.ThrowIfNegativeOrZero(count);
        ulong scaled;
        do
        {
            scaled = (ulong)count * NextUInt32();
        }
        while ((uint)scaled < count && (uint)scaled < (uint)-count % (uint)count);
        return (int)(scaled >> 32);
    }

    // A loop of jumps would keep a GPU's compiler from unrolling the rounds.
    private void Fill(ulong block)
    {
        (a, b, c, d, isFilled) = ((uint)block, (uint)(block >> 32), (uint)stream, (uint)(stream >>> 32), true);
        Rounds(0);
        Rounds(2);
        Rounds(4);
        Rounds(6);
        Rounds(8);
    }

    private void Rounds(uint first)
    {
        Round(first);
        Round(first + 1);
    }

    private void Round(uint number)
    {
        ulong left = 0xD2511F53UL * a, right = 0xCD9E8D57UL * c;
        a = (uint)(right >> 32) ^ b ^ ((uint)seed + (number * 0x9E3779B9));
        c = (uint)(left >> 32) ^ d ^ ((uint)(seed >>> 32) + (number * 0xBB67AE85));
        (b, d) = ((uint)right, (uint)left);
    }
}
