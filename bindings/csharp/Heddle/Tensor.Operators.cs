namespace Heddle;

// A compound assignment to a variable writes into its tensor, as in NumPy, so views and aliases see it.
public sealed partial class Tensor
{
    /// <summary>The same values.</summary>
    public static Tensor operator +(Tensor x) => Apply(Op.Positive, x);

    /// <summary>The negated values.</summary>
    public static Tensor operator -(Tensor x) => Apply(Op.Negative, x);

    /// <summary>The inverted bits.</summary>
    public static Tensor operator ~(Tensor x) => Apply(Op.BitwiseInvert, x);

    /// <summary>Whether an element is zero or false.</summary>
    public static Tensor operator !(Tensor x) => Apply(Op.LogicalNot, x);

    /// <summary>The sums.</summary>
    public static Tensor operator +(Tensor a, Operand b) => Apply(Op.Add, a, b);

    /// <summary>The sums.</summary>
    public static Tensor operator +(Number a, Tensor b) => Apply(Op.Add, a, b);

    /// <summary>The differences.</summary>
    public static Tensor operator -(Tensor a, Operand b) => Apply(Op.Subtract, a, b);

    /// <summary>The differences.</summary>
    public static Tensor operator -(Number a, Tensor b) => Apply(Op.Subtract, a, b);

    /// <summary>The products of the elements. See also <see cref="MatMul"/>.</summary>
    public static Tensor operator *(Tensor a, Operand b) => Apply(Op.Multiply, a, b);

    /// <summary>The products of the elements. See also <see cref="MatMul"/>.</summary>
    public static Tensor operator *(Number a, Tensor b) => Apply(Op.Multiply, a, b);

    /// <summary>The quotients, which are real even for integers. See also <see cref="FloorDivide"/>.</summary>
    public static Tensor operator /(Tensor a, Operand b) => Apply(Op.Divide, a, b);

    /// <summary>The quotients, which are real even for integers. See also <see cref="FloorDivide"/>.</summary>
    public static Tensor operator /(Number a, Tensor b) => Apply(Op.Divide, a, b);

    /// <summary>The remainders, which have the divisor's sign, unlike those of C#.</summary>
    public static Tensor operator %(Tensor a, Operand b) => Apply(Op.Remainder, a, b);

    /// <summary>The remainders, which have the divisor's sign, unlike those of C#.</summary>
    public static Tensor operator %(Number a, Tensor b) => Apply(Op.Remainder, a, b);

    /// <summary>The bits that both have.</summary>
    public static Tensor operator &(Tensor a, Operand b) => Apply(Op.BitwiseAnd, a, b);

    /// <summary>The bits that both have.</summary>
    public static Tensor operator &(Number a, Tensor b) => Apply(Op.BitwiseAnd, a, b);

    /// <summary>The bits that either has.</summary>
    public static Tensor operator |(Tensor a, Operand b) => Apply(Op.BitwiseOr, a, b);

    /// <summary>The bits that either has.</summary>
    public static Tensor operator |(Number a, Tensor b) => Apply(Op.BitwiseOr, a, b);

    /// <summary>The bits that exactly one has.</summary>
    public static Tensor operator ^(Tensor a, Operand b) => Apply(Op.BitwiseXor, a, b);

    /// <summary>The bits that exactly one has.</summary>
    public static Tensor operator ^(Number a, Tensor b) => Apply(Op.BitwiseXor, a, b);

    /// <summary>The bits, shifted left.</summary>
    public static Tensor operator <<(Tensor a, Operand b) => Apply(Op.BitwiseLeftShift, a, b);

    /// <summary>The bits, shifted right.</summary>
    public static Tensor operator >>(Tensor a, Operand b) => Apply(Op.BitwiseRightShift, a, b);

    /// <summary>Where the first is less.</summary>
    public static Tensor operator <(Tensor a, Operand b) => Apply(Op.Less, a, b);

    /// <summary>Where the first is less.</summary>
    public static Tensor operator <(Number a, Tensor b) => Apply(Op.Less, a, b);

    /// <summary>Where the first is less or equal.</summary>
    public static Tensor operator <=(Tensor a, Operand b) => Apply(Op.LessEqual, a, b);

    /// <summary>Where the first is less or equal.</summary>
    public static Tensor operator <=(Number a, Tensor b) => Apply(Op.LessEqual, a, b);

    /// <summary>Where the first is greater.</summary>
    public static Tensor operator >(Tensor a, Operand b) => Apply(Op.Greater, a, b);

    /// <summary>Where the first is greater.</summary>
    public static Tensor operator >(Number a, Tensor b) => Apply(Op.Greater, a, b);

    /// <summary>Where the first is greater or equal.</summary>
    public static Tensor operator >=(Tensor a, Operand b) => Apply(Op.GreaterEqual, a, b);

    /// <summary>Where the first is greater or equal.</summary>
    public static Tensor operator >=(Number a, Tensor b) => Apply(Op.GreaterEqual, a, b);

    /// <summary>Adds in place.</summary>
    public void operator +=(Operand b) => ApplyInto(this, Op.Add, this, b);

    /// <summary>Subtracts in place.</summary>
    public void operator -=(Operand b) => ApplyInto(this, Op.Subtract, this, b);

    /// <summary>Multiplies in place.</summary>
    public void operator *=(Operand b) => ApplyInto(this, Op.Multiply, this, b);

    /// <summary>Divides in place.</summary>
    public void operator /=(Operand b) => ApplyInto(this, Op.Divide, this, b);

    /// <summary>Takes the remainders in place.</summary>
    public void operator %=(Operand b) => ApplyInto(this, Op.Remainder, this, b);

    /// <summary>Keeps the common bits in place.</summary>
    public void operator &=(Operand b) => ApplyInto(this, Op.BitwiseAnd, this, b);

    /// <summary>Sets bits in place.</summary>
    public void operator |=(Operand b) => ApplyInto(this, Op.BitwiseOr, this, b);

    /// <summary>Flips bits in place.</summary>
    public void operator ^=(Operand b) => ApplyInto(this, Op.BitwiseXor, this, b);

    /// <summary>Shifts left in place.</summary>
    public void operator <<=(Operand b) => ApplyInto(this, Op.BitwiseLeftShift, this, b);

    /// <summary>Shifts right in place.</summary>
    public void operator >>=(Operand b) => ApplyInto(this, Op.BitwiseRightShift, this, b);
}
