using System.Globalization;

namespace Heddle.Translation;

/// <summary>IL's operations on numbers, with the results that .NET gives.</summary>
internal sealed class Arithmetic(Body body)
{
    private const int LongestStable = 200;

    internal static Data Constant(Instruction step) => step.Options[0] switch
    {
        "i4" => Data.Of(step.Operand, typeof(int)),
        "i8" => Data.Of(step.Operand, typeof(long)),
        "r4" => new Data($"float({Digits(BitConverter.Int32BitsToSingle((int)step.Operand))})", typeof(float)),
        _ => new Data($"double({Digits(BitConverter.Int64BitsToDouble(step.Operand))})", typeof(double)),
    };

    /// <summary>The condition of a branch, such as <c>blt</c>, or of a comparison, such as <c>clt</c>.</summary>
    internal string Condition(Instruction step, Data a, Data b)
    {
        Type type = Common(a, b);
        (string mark, string opposite) = step.Name[1..] switch
        {
            "eq" => ("==", "!="),
            "ne" => ("!=", "=="),
            "lt" => ("<", ">="),
            "le" => ("<=", ">"),
            "gt" => (">", "<="),
            _ => (">=", "<"),
        };
        // For reals, `un` means that NaN counts too.
        Type compared = step.Has("un") && !a.IsReal ? Unsigned(type) : type;
        string left = body.As(a, compared), right = body.As(b, compared);
        return step.Has("un") && a.IsReal ? $"!({left} {opposite} {right})" : $"{left} {mark} {right}";
    }

    internal Data Unary(Instruction step, Data a) =>
        body.Compute(step.Name == "not" ? $"~{a.Text}" : a.IsReal ? $"-{a.Text}" : $"heddle_negate({a.Text})", a.Type);

    internal Data Binary(Instruction step, Data a, Data b)
    {
        Type type = step.Name is "shl" or "shr" ? a.Type : Common(a, b);
        Type inner = step.Has("un") || step.Name == "shl" ? Unsigned(type) : type;
        string x = body.As(a, inner), y = body.As(b, inner);
        return step.Name switch
        {
            "add" or "sub" or "mul" when a.IsReal =>
                body.Compute($"{x} {(step.Name == "add" ? '+' : step.Name == "sub" ? '-' : '*')} {y}", type),
            "add" or "sub" or "mul" =>
                step.Has("ovf") ? Checked(step.Name, x, y, inner) : Wrapping(step.Name, a, b, type),
            "div" => body.Compute($"heddle_divide({x}, {y})", inner),
            "rem" => body.Compute($"heddle_remainder({x}, {y})", inner),
            "shl" or "shr" =>
                body.Compute($"{x} {(step.Name == "shl" ? "<<" : ">>")} heddle_shift_count({x}, {y})", inner),
            _ => body.Compute($"({x}) {(step.Name == "and" ? "bitand" : step.Name == "or" ? "|" : "^")} ({y})", type),
        };
    }

    /// <summary><paramref name="next"/> says which real an unsigned integer is to become.</summary>
    internal Data Convert(Instruction step, Instruction next, Data a)
    {
        string code = step.Options[step.Has("ovf") ? 1 : 0];
        Type to = code switch
        {
            "i1" => typeof(sbyte),
            "i2" => typeof(short),
            "i4" => typeof(int),
            "u1" => typeof(byte),
            "u2" => typeof(ushort),
            "u4" => typeof(uint),
            "i" or "i8" => typeof(long),
            "u" or "u8" => typeof(ulong),
            _ => code == "r4" || (code == "r" && next is { Name: "conv", Options: ["r4"] })
                ? typeof(float) : typeof(double),
        };
        bool isUnsigned = !a.IsReal && (step.Has("un") || (to == typeof(ulong) && !step.Has("ovf")));
        Type from = isUnsigned ? Unsigned(a.Type) : a.Type;
        string x = body.As(a, from);
        if (step.Has("ovf"))
        {
            return body.Compute($"heddle_fit({body.Layouts.Spell(to)}(), {x})", to);
        }
        if (a.IsReal && code[0] != 'r')
        {
            Type saturated = Layouts.SizeOf(to) < 4 ? typeof(int) : to;
            return body.Compute(
                body.Cast($"heddle_saturate({body.Layouts.Spell(saturated)}(), {x})", saturated, to), to);
        }
        if (a.Constant is long value && Layouts.OnStack(to) == typeof(long))
        {
            return Data.Of(from == typeof(uint) ? (uint)value : value, typeof(long));
        }
        return to == typeof(long) && a.IsStable ? new Data(body.As(a, to), to, IsStable: true, a.Wide)
            : to == typeof(int) && a.Text is ("i" or "j" or "k") ? Index(a.Text, to)
            : body.Compute(body.Cast(x, from, to), to);
    }

    /// <summary>A loop's index, for a lambda's parameter of that type.</summary>
    internal Data Index(string name, Type type) => Layouts.OnStack(type) == typeof(long)
        ? new Data(name, typeof(long), IsStable: true)
        : new Data(body.Cast(name, typeof(long), typeof(int)), typeof(int), IsStable: true, Wide: name);

    internal string Subscript(Value index) => (index as Data)?.Wide ?? body.As(index, typeof(long));

    internal static string Digits(double value) => double.IsFinite(value)
        ? value.ToString("E17", CultureInfo.InvariantCulture)
        : (double.IsNegative(value) ? "-" : "") + (double.IsNaN(value) ? "NAN" : "INFINITY");

    private static Type Unsigned(Type type) => type == typeof(int) ? typeof(uint) : typeof(ulong);

    private static Type Common(Data a, Data b) => Layouts.SizeOf(a.Type) >= Layouts.SizeOf(b.Type) ? a.Type : b.Type;

    private static string FunctionOf(string name) =>
        name == "add" ? "heddle_add" : name == "sub" ? "heddle_subtract" : "heddle_multiply";

    private Data Wrapping(string name, Data a, Data b, Type type)
    {
        string text = $"{FunctionOf(name)}({body.As(a, type)}, {body.As(b, type)})";
        if (!a.IsStable || !b.IsStable || text.Length > LongestStable)
        {
            return body.Compute(text, type);
        }
        string? wide = (a.Wide ?? b.Wide) is null ? null : $"{FunctionOf(name)}({Subscript(a)}, {Subscript(b)})";
        return new Data(text, type, IsStable: true, wide);
    }

    private Data Checked(string name, string x, string y, Type type)
    {
        Data result = body.Compute($"{FunctionOf(name)}({x}, {y})", type);
        string r = body.As(result, type);
        bool hasSign = type == result.Type;
        body.Require(
            name switch
            {
                "add" => hasSign ? $"({y} < 0) == ({r} < {x})" : $"{r} >= {x}",
                "sub" => hasSign ? $"({y} > 0) == ({r} < {x})" : $"{x} >= {y}",
                _ => $"{x} == 0 || heddle_divide({r}, {x}) == {y}",
            },
            "a checked operation must not overflow");
        return result;
    }
}
