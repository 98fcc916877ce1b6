using System.Collections.Frozen;
using System.Diagnostics;
using System.Numerics;
using System.Reflection;
using System.Runtime.CompilerServices;

namespace Heddle.Translation;

/// <summary>The methods for which a kernel has something of its own, in place of their IL.</summary>
internal sealed class Intrinsics(Translator translator, MethodBase method, Value[] given)
{
    private static readonly FrozenDictionary<string, string> Maths =
        ("Acos Acosh Asin Asinh Atan Atan2 Atanh Cbrt CopySign Cos Cosh Exp Exp2 Floor Hypot Log Log10 Log2 Pow " +
        "Sin Sinh Sqrt Tan Tanh IsNaN IsFinite")
        .Split(' ')
        .Select(name => KeyValuePair.Create(name, name.ToLowerInvariant()))
        .Concat(new Dictionary<string, string>
        {
            ["Abs"] = "fabs",
            ["Ceiling"] = "ceil",
            ["Truncate"] = "trunc",
            ["Round"] = "rint",
            ["FusedMultiplyAdd"] = "fma",
            ["MultiplyAddEstimate"] = "fma",
            ["IEEERemainder"] = "remainder",
            ["IsInfinity"] = "isinf",
        })
        .ToFrozenDictionary();

    private readonly Body body = translator.Body;
    private readonly Type owner = method.DeclaringType ?? typeof(void);
    private readonly Type returned = (method as MethodInfo)?.ReturnType ?? typeof(void);
    private readonly Type[] declared = [.. method.GetParameters().Select(each => each.ParameterType)];

    internal bool TryCall(out Value? result)
    {
        Type kind = owner.IsGenericType ? owner.GetGenericTypeDefinition() : owner;
        result = null;
        if (kind == typeof(ScatterView<>))
        {
            translator.CellRank = given.Length - 2;
            body.Add($"cells_({Subscripts(given[1..^1])}) += {body.As(given[^1], declared[^1])};");
            return true;
        }
        if (kind == typeof(Debug) && method.Name == nameof(Debug.Assert))
        {
            body.Require(body.As(given[0], typeof(bool)), "Debug.Assert");
            return true;
        }
        if (kind == typeof(string) || kind == typeof(Console) || kind == typeof(DefaultInterpolatedStringHandler))
        {
            throw new RefusalException("a kernel has no strings. To look inside one, call its lambda from C#.");
        }
        result = kind switch
        {
            _ when kind == typeof(BufferView<>) => OfView(isBuffer: true),
            _ when kind == typeof(TensorView<>) => OfView(isBuffer: false),
            _ when kind == typeof(Interlocked) || kind == typeof(Atomic) => Atomically(),
            _ when kind == typeof(EqualityComparer<>) => Compared(),
            _ when kind == typeof(BFloat16) && method.Name == "op_Explicit" =>
                body.Compute(body.Cast(body.As(given[0], declared[0]), declared[0], returned), returned),
            _ when owner.IsArray => throw new RefusalException("a kernel reads only managed arrays of one dimension."),
            _ when kind == typeof(Random) => throw new RefusalException("a kernel has no Random. Use Heddle.Philox."),
            _ when kind == typeof(Tensor) => throw new RefusalException("a kernel takes a Tensor's AsView<T>()."),
            _ => owner.Assembly == typeof(object).Assembly ? OfNumbers() : null,
        };
        return result is not null;
    }

    private string Subscripts(Value[] indices) => string.Join(", ", indices.Select(translator.Arithmetic.Subscript));

    private RefusalException Missing() => RefusalException.Lacks(method);

    private Value OfView(bool isBuffer)
    {
        var view = given[0] as Captured ?? throw Missing();
        if (method.Name == "get_Item" && returned.IsByRef)
        {
            ArrayParameter array =
                translator.Captures.Array(view, owner.GenericTypeArguments[0], isBuffer ? 0 : declared.Length);
            string indices = Subscripts(given[1..]);
            return new Place(isBuffer ? $"{array.Name}[{indices}]" : $"{array.Name}({indices})", array.Element, array);
        }
        return method.Name switch
        {
            "get_Length" => translator.Captures.Load(translator.Captures.Property(view, "Length")),
            "Extent" => body.Load(
                translator.Element(translator.Captures.Table(translator.Captures.Property(view, "Extents")), given[1])),
            _ => throw Missing(),
        };
    }

    /// <summary>What a record's and a tuple's equality are made of.</summary>
    private Value Compared()
    {
        if (given is not [_, Data a, Data b] || declared[0].GetMethod(nameof(Equals), [declared[0]]) is not { } equals)
        {
            return method.Name == "get_Default" ? new Opaque() : throw Missing();
        }
        Place own = body.NewVariable(declared[0]);
        body.Store(own, a);
        return declared[0].IsEnum
            ? body.Compute($"{a.Text} == {b.Text}", typeof(bool)) : translator.Invoke(equals, [own, b])!;
    }

    private Data Atomically()
    {
        if (given is not [Place { Root: not null } place, ..] || !Layouts.IsNumber(place.Type) ||
            Layouts.SizeOf(place.Type) < 4)
        {
            throw new RefusalException("an atomic takes 32 or 64 bits in a Buffer or a TensorView.");
        }
        Body.NoteWrite(place);
        string element = $"hd::atomic_ref<{body.Layouts.Spell(place.Type)}>({place.Text})";
        string[] operands = [.. given[1..].Select(each => body.As(each, place.Type))];
        string step = method.Name == "Add"
            ? operands[0] : body.As(Data.Of(method.Name == "Increment" ? 1 : -1, typeof(long)), place.Type);
        return body.Compute(
            method.Name switch
            {
                "Add" when owner == typeof(Atomic) => $"{element}.fetch_add({step})",
                "Add" or "Increment" or "Decrement" => $"heddle_add({element}.fetch_add({step}), {step})",
                "And" or "Or" or "Min" or "Max" => $"{element}.fetch_{method.Name.ToLowerInvariant()}({operands[0]})",
                "Exchange" => $"{element}.exchange({operands[0]})",
                "CompareExchange" => $"heddle_compare_exchange({element}, {operands[1]}, {operands[0]})",
                "Read" => $"{element}.load()",
                _ => throw Missing(),
            },
            place.Type);
    }

    private string Rounded(Data x, Data digits)
    {
        (int most, string whole) = x.Type == typeof(float) ? (6, "1e8F") : (15, "1e16");
        body.Require($"uint32_t({digits.Text}) <= {most}", $"Round must be given 0 to {most} digits");
        string scale = body.Cast($"heddle_power(int64_t(10), int64_t({digits.Text} bitand 15))", typeof(long), x.Type);
        return $"fabs({x.Text}) < {whole} ? rint({x.Text} * {scale}) / {scale} : {x.Text}";
    }

    /// <summary>The conversions of generic maths.</summary>
    private string Created(string value)
    {
        static bool IsReal(Type type) => type == typeof(float) || type == typeof(double);

        string to = body.Layouts.Spell(returned);
        return method.Name switch
        {
            _ when IsReal(returned) => $"{to}({value})",
            "CreateChecked" => $"heddle_fit({to}(), {value})",
            _ when IsReal(declared[0]) => $"heddle_saturate({to}(), {value})",
            "CreateTruncating" => $"{to}({value})",
            _ => $"{to}({value}) == {value} && ({to}({value}) < 0) == ({value} < 0) " +
                $"? {to}({value}) : heddle_saturate({to}(), double({value}) * 2)",
        };
    }

    private Data? OfNumbers()
    {
        if (method.Name is "get_IsSupported" or "get_IsHardwareAccelerated")
        {
            return Data.Of(false);
        }
        if (method.Name == nameof(Math.SinCos) && given is [Data angle])
        {
            return body.Compute($"{{sin({angle.Text}), cos({angle.Text})}}", returned);
        }
        if (!method.IsStatic || declared.Length == 0 || !declared.All(Layouts.IsNumber) || !Layouts.IsNumber(returned))
        {
            return null;
        }
        string[] operands = [.. given.Zip(declared, body.As)];
        bool isReal = declared.All(each => each == typeof(float) || each == typeof(double));
        bool involvesHalf = returned == typeof(Half) || declared[0] == typeof(Half);
        string? text = method.Name switch
        {
            "Log" when operands.Length == 2 => null,
            "Round" when given is [Data x, Data digits] && declared[1] == typeof(int) => Rounded(x, digits),
            "CreateChecked" or "CreateSaturating" or "CreateTruncating" when !involvesHalf => Created(operands[0]),
            _ when isReal && Maths.TryGetValue(method.Name, out string? name) =>
                $"{name}({string.Join(", ", operands)})",
            nameof(Unsafe.BitCast) => $"bit_cast<{body.Layouts.Spell(returned)}>({operands[0]})",
            _ when owner == typeof(BitConverter) && Layouts.SizeOf(returned) == Layouts.SizeOf(declared[0]) =>
                $"bit_cast<{body.Layouts.Spell(returned)}>({operands[0]})",
            "op_Explicit" when involvesHalf && (isReal || returned == typeof(float) || returned == typeof(double)) =>
                body.Cast(isReal ? operands[0] : $"float({operands[0]})", typeof(void), returned),
            nameof(BitOperations.PopCount) => $"heddle_count_ones({operands[0]})",
            nameof(BitOperations.LeadingZeroCount) => $"heddle_leading_zeros({operands[0]})",
            nameof(BitOperations.TrailingZeroCount) => $"heddle_trailing_zeros({operands[0]})",
            nameof(BitOperations.Log2) when owner == typeof(BitOperations) =>
                $"{(8 * Layouts.SizeOf(declared[0])) - 1} - heddle_leading_zeros({operands[0]} | 1U)",
            _ => null,
        };
        return text is null ? null : body.Compute(text, returned);
    }
}
