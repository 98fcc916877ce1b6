namespace Heddle;

// The element-wise functions that have no operator.
public sealed partial class Tensor
{
    /// <summary>The absolute value.</summary>
    public static Tensor Abs(Tensor x) => Apply(Op.Abs, x);

    /// <summary>The inverse cosine.</summary>
    public static Tensor Acos(Tensor x) => Apply(Op.Acos, x);

    /// <summary>The inverse hyperbolic cosine.</summary>
    public static Tensor Acosh(Tensor x) => Apply(Op.Acosh, x);

    /// <summary>The inverse sine.</summary>
    public static Tensor Asin(Tensor x) => Apply(Op.Asin, x);

    /// <summary>The inverse hyperbolic sine.</summary>
    public static Tensor Asinh(Tensor x) => Apply(Op.Asinh, x);

    /// <summary>The inverse tangent.</summary>
    public static Tensor Atan(Tensor x) => Apply(Op.Atan, x);

    /// <summary>The inverse hyperbolic tangent.</summary>
    public static Tensor Atanh(Tensor x) => Apply(Op.Atanh, x);

    /// <summary>The cube root.</summary>
    public static Tensor Cbrt(Tensor x) => Apply(Op.Cbrt, x);

    /// <summary>The least whole number that is no smaller.</summary>
    public static Tensor Ceil(Tensor x) => Apply(Op.Ceil, x);

    /// <summary>The cosine.</summary>
    public static Tensor Cos(Tensor x) => Apply(Op.Cos, x);

    /// <summary>The hyperbolic cosine.</summary>
    public static Tensor Cosh(Tensor x) => Apply(Op.Cosh, x);

    /// <summary>The error function.</summary>
    public static Tensor Erf(Tensor x) => Apply(Op.Erf, x);

    /// <summary>The power of e.</summary>
    public static Tensor Exp(Tensor x) => Apply(Op.Exp, x);

    /// <summary>The power of two.</summary>
    public static Tensor Exp2(Tensor x) => Apply(Op.Exp2, x);

    /// <summary>The power of e, less one, which stays precise near zero.</summary>
    public static Tensor Expm1(Tensor x) => Apply(Op.Expm1, x);

    /// <summary>The greatest whole number that is no larger.</summary>
    public static Tensor Floor(Tensor x) => Apply(Op.Floor, x);

    /// <summary>Whether an element is neither infinite nor NaN.</summary>
    public static Tensor IsFinite(Tensor x) => Apply(Op.IsFinite, x);

    /// <summary>Whether an element is infinite.</summary>
    public static Tensor IsInf(Tensor x) => Apply(Op.IsInf, x);

    /// <summary>Whether an element is NaN.</summary>
    public static Tensor IsNaN(Tensor x) => Apply(Op.IsNaN, x);

    /// <summary>The natural logarithm.</summary>
    public static Tensor Log(Tensor x) => Apply(Op.Log, x);

    /// <summary>The logarithm to base ten.</summary>
    public static Tensor Log10(Tensor x) => Apply(Op.Log10, x);

    /// <summary>The logarithm of one more, which stays precise near zero.</summary>
    public static Tensor Log1p(Tensor x) => Apply(Op.Log1p, x);

    /// <summary>The logarithm to base two.</summary>
    public static Tensor Log2(Tensor x) => Apply(Op.Log2, x);

    /// <summary>One over each element.</summary>
    public static Tensor Reciprocal(Tensor x) => Apply(Op.Reciprocal, x);

    /// <summary>The nearest whole number, and the even one in a tie.</summary>
    public static Tensor Round(Tensor x) => Apply(Op.Round, x);

    /// <summary>Minus one, zero or one.</summary>
    public static Tensor Sign(Tensor x) => Apply(Op.Sign, x);

    /// <summary>Whether the sign bit is set.</summary>
    public static Tensor SignBit(Tensor x) => Apply(Op.SignBit, x);

    /// <summary>The sine.</summary>
    public static Tensor Sin(Tensor x) => Apply(Op.Sin, x);

    /// <summary>The hyperbolic sine.</summary>
    public static Tensor Sinh(Tensor x) => Apply(Op.Sinh, x);

    /// <summary>The square root.</summary>
    public static Tensor Sqrt(Tensor x) => Apply(Op.Sqrt, x);

    /// <summary>The square.</summary>
    public static Tensor Square(Tensor x) => Apply(Op.Square, x);

    /// <summary>The tangent.</summary>
    public static Tensor Tan(Tensor x) => Apply(Op.Tan, x);

    /// <summary>The hyperbolic tangent.</summary>
    public static Tensor Tanh(Tensor x) => Apply(Op.Tanh, x);

    /// <summary>The next whole number towards zero.</summary>
    public static Tensor Trunc(Tensor x) => Apply(Op.Trunc, x);

    /// <summary>The angle of the point whose y is <paramref name="a"/> and whose x is <paramref name="b"/>.</summary>
    public static Tensor Atan2(Operand a, Operand b) => Apply(Op.Atan2, a, b);

    /// <summary>The first magnitude with the second sign.</summary>
    public static Tensor CopySign(Operand a, Operand b) => Apply(Op.CopySign, a, b);

    /// <summary>Whether the elements are equal. The operator <c>==</c> compares references.</summary>
    public static Tensor Equal(Operand a, Operand b) => Apply(Op.Equal, a, b);

    /// <summary>The quotient, rounded down.</summary>
    public static Tensor FloorDivide(Operand a, Operand b) => Apply(Op.FloorDivide, a, b);

    /// <summary>The root of the sum of the squares.</summary>
    public static Tensor Hypot(Operand a, Operand b) => Apply(Op.Hypot, a, b);

    /// <summary>The logarithm of the sum of the exponentials.</summary>
    public static Tensor LogAddExp(Operand a, Operand b) => Apply(Op.LogAddExp, a, b);

    /// <summary>Whether both are true.</summary>
    public static Tensor LogicalAnd(Operand a, Operand b) => Apply(Op.LogicalAnd, a, b);

    /// <summary>Whether either is true.</summary>
    public static Tensor LogicalOr(Operand a, Operand b) => Apply(Op.LogicalOr, a, b);

    /// <summary>Whether exactly one is true.</summary>
    public static Tensor LogicalXor(Operand a, Operand b) => Apply(Op.LogicalXor, a, b);

    /// <summary>The greater of the two, or NaN if either is.</summary>
    public static Tensor Maximum(Operand a, Operand b) => Apply(Op.Maximum, a, b);

    /// <summary>The lesser of the two, or NaN if either is.</summary>
    public static Tensor Minimum(Operand a, Operand b) => Apply(Op.Minimum, a, b);

    /// <summary>Whether the elements differ. The operator <c>!=</c> compares references.</summary>
    public static Tensor NotEqual(Operand a, Operand b) => Apply(Op.NotEqual, a, b);

    /// <summary>The first to the power of the second.</summary>
    public static Tensor Pow(Operand a, Operand b) => Apply(Op.Pow, a, b);

    /// <summary>Each element, brought within the two bounds.</summary>
    public static Tensor Clip(Tensor x, Operand min, Operand max) => Apply(Op.Clip, x, min, max);

    /// <summary>The element of <paramref name="a"/> where the condition holds, and else that of the other.</summary>
    public static Tensor Where(Tensor condition, Operand a, Operand b) => Apply(Op.Where, condition, a, b);
}
