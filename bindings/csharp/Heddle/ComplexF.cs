using System.Globalization;
using System.Numerics;

namespace Heddle;

/// <summary>
/// A complex number of two floats, which is an element of <see cref="DType.Complex64"/>. It converts to a
/// <see cref="Complex"/>, so that type's functions take it.
/// </summary>
/// <param name="real">The real part.</param>
/// <param name="imaginary">The imaginary part.</param>
public readonly struct ComplexF(float real, float imaginary) :
    IEquatable<ComplexF>,
    IFormattable,
    IAdditionOperators<ComplexF, ComplexF, ComplexF>,
    ISubtractionOperators<ComplexF, ComplexF, ComplexF>,
    IMultiplyOperators<ComplexF, ComplexF, ComplexF>
{
    /// <summary>The root of minus one.</summary>
    public static ComplexF ImaginaryOne => new(0, 1);

    /// <summary>The real part.</summary>
    public float Real { get; } = real;

    /// <summary>The imaginary part.</summary>
    public float Imaginary { get; } = imaginary;

    /// <summary>The distance from zero.</summary>
    public float Magnitude => float.Hypot(Real, Imaginary);

    /// <summary>The angle, from -pi to pi.</summary>
    public float Phase => MathF.Atan2(Imaginary, Real);

    /// <summary>A real number.</summary>
    public static implicit operator ComplexF(float value) => new(value, 0);

    /// <summary>The same value.</summary>
    public static implicit operator Complex(ComplexF value) => new(value.Real, value.Imaginary);

    /// <summary>Rounds each part.</summary>
    public static explicit operator ComplexF(Complex value) => new((float)value.Real, (float)value.Imaginary);

    /// <summary>Both parts with the other sign.</summary>
    public static ComplexF operator -(ComplexF a) => new(-a.Real, -a.Imaginary);

    /// <summary>The sum.</summary>
    public static ComplexF operator +(ComplexF a, ComplexF b) => new(a.Real + b.Real, a.Imaginary + b.Imaginary);

    /// <summary>The difference.</summary>
    public static ComplexF operator -(ComplexF a, ComplexF b) => new(a.Real - b.Real, a.Imaginary - b.Imaginary);

    /// <summary>The product.</summary>
    public static ComplexF operator *(ComplexF a, ComplexF b) =>
        new((a.Real * b.Real) - (a.Imaginary * b.Imaginary), (a.Real * b.Imaginary) + (a.Imaginary * b.Real));

    /// <summary>The product of each part.</summary>
    public static ComplexF operator *(ComplexF a, float b) => new(a.Real * b, a.Imaginary * b);

    /// <summary>The product of each part.</summary>
    public static ComplexF operator *(float a, ComplexF b) => b * a;

    /// <summary>The quotient, which is computed in double.</summary>
    public static ComplexF operator /(ComplexF a, ComplexF b) => (ComplexF)((Complex)a / (Complex)b);

    /// <summary>The quotient of each part.</summary>
    public static ComplexF operator /(ComplexF a, float b) => new(a.Real / b, a.Imaginary / b);

    /// <summary>Whether both parts are equal. NaN equals nothing.</summary>
    public static bool operator ==(ComplexF a, ComplexF b) => a.Real == b.Real && a.Imaginary == b.Imaginary;

    /// <summary>Whether either part differs.</summary>
    public static bool operator !=(ComplexF a, ComplexF b) => !(a == b);

    /// <summary>The number whose imaginary part has the other sign.</summary>
    public static ComplexF Conjugate(ComplexF value) => new(value.Real, -value.Imaginary);

    /// <summary>Whether each pair of parts is equal, or both NaN.</summary>
    public bool Equals(ComplexF other) => Real.Equals(other.Real) && Imaginary.Equals(other.Imaginary);

    /// <inheritdoc/>
    public override bool Equals(object? obj) => obj is ComplexF other && Equals(other);

    /// <inheritdoc/>
    public override int GetHashCode() => HashCode.Combine(Real, Imaginary);

    /// <summary>As a <see cref="Complex"/> is written.</summary>
    public string ToString(string? format, IFormatProvider? formatProvider) =>
        $"<{Real.ToString(format, formatProvider)}; {Imaginary.ToString(format, formatProvider)}>";

    /// <inheritdoc/>
    public override string ToString() => ToString(null, CultureInfo.CurrentCulture);
}
