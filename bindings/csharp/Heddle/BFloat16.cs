using System.Globalization;

namespace Heddle;

/// <summary>
/// The upper half of a <see cref="float"/>, with its range and 8 bits of precision. As with <see cref="Half"/>,
/// conversions are explicit, and each operation is done in float and rounded.
/// </summary>
public readonly struct BFloat16 : IEquatable<BFloat16>, IFormattable
{
    private const int LeastExponent = -126;
    private const int FractionBits = 7;

    private readonly ushort bits;

    private BFloat16(ushort bits) => this.bits = bits;

    /// <summary>The nearest value. A tie goes to the even one.</summary>
    public static explicit operator BFloat16(double value)
    {
        // Going through the nearest float would round twice.
        int lastPlace = Math.Max(double.IsFinite(value) ? Math.ILogB(value) : 0, LeastExponent) - FractionBits;
        var rounded = (float)Math.ScaleB(Math.Round(Math.ScaleB(value, -lastPlace)), lastPlace);
        return new BFloat16((ushort)(BitConverter.SingleToUInt32Bits(rounded) >> 16));
    }

    /// <summary>The same value.</summary>
    public static explicit operator float(BFloat16 value) => BitConverter.UInt32BitsToSingle((uint)value.bits << 16);

    /// <summary>The sum.</summary>
    public static BFloat16 operator +(BFloat16 a, BFloat16 b) => (BFloat16)((float)a + (float)b);

    /// <summary>The difference.</summary>
    public static BFloat16 operator -(BFloat16 a, BFloat16 b) => (BFloat16)((float)a - (float)b);

    /// <summary>The product.</summary>
    public static BFloat16 operator *(BFloat16 a, BFloat16 b) => (BFloat16)((float)a * (float)b);

    /// <summary>The quotient.</summary>
    public static BFloat16 operator /(BFloat16 a, BFloat16 b) => (BFloat16)((float)a / (float)b);

    /// <summary>The value with the other sign.</summary>
    public static BFloat16 operator -(BFloat16 a) => (BFloat16)(-(float)a);

    /// <summary>Whether they are equal. NaN equals nothing.</summary>
    public static bool operator ==(BFloat16 a, BFloat16 b) => (float)a == (float)b;

    /// <summary>Whether they differ.</summary>
    public static bool operator !=(BFloat16 a, BFloat16 b) => (float)a != (float)b;

    /// <summary>Whether the first is less.</summary>
    public static bool operator <(BFloat16 a, BFloat16 b) => (float)a < (float)b;

    /// <summary>Whether the first is less or equal.</summary>
    public static bool operator <=(BFloat16 a, BFloat16 b) => (float)a <= (float)b;

    /// <summary>Whether the first is greater.</summary>
    public static bool operator >(BFloat16 a, BFloat16 b) => (float)a > (float)b;

    /// <summary>Whether the first is greater or equal.</summary>
    public static bool operator >=(BFloat16 a, BFloat16 b) => (float)a >= (float)b;

    /// <summary>Whether they are equal, or both NaN.</summary>
    public bool Equals(BFloat16 other) => ((float)this).Equals((float)other);

    /// <inheritdoc/>
    public override bool Equals(object? obj) => obj is BFloat16 other && Equals(other);

    /// <inheritdoc/>
    public override int GetHashCode() => ((float)this).GetHashCode();

    /// <summary>As a float of this value is written.</summary>
    public string ToString(string? format, IFormatProvider? formatProvider) =>
        ((float)this).ToString(format, formatProvider);

    /// <inheritdoc/>
    public override string ToString() => ToString(null, CultureInfo.CurrentCulture);
}
