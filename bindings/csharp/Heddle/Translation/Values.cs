using System.Linq.Expressions;
using System.Reflection;

namespace Heddle.Translation;

/// <summary>Why the current line can't be translated, and what to write instead.</summary>
internal sealed class RefusalException(string why) : Exception(why)
{
    internal static RefusalException Lacks(MethodBase method, string advice = "") =>
        new($"a kernel doesn't have {method.DeclaringType?.Name.Split('`')[0]}.{method.Name}. {advice}".TrimEnd());
}

/// <summary>What an entry of IL's stack stands for.</summary>
internal abstract record Value;

/// <summary>A number as the stack has it, or a struct without references.</summary>
/// <param name="Text">C++ with no side effect.</param>
/// <param name="Type">Of the integers, the stack has only int and long.</param>
/// <param name="IsStable">It is made of indices, parameters and constants, so it may be written out anywhere.</param>
/// <param name="Wide">The same sum in 64 bits, for a subscript. One that may wrap wouldn't vectorise.</param>
/// <param name="Constant">An integer's value, if it is known.</param>
internal sealed record Data(
    string Text, Type Type, bool IsStable = false, string? Wide = null, long? Constant = null) : Value
{
    internal bool IsReal => Type == typeof(float) || Type == typeof(double);

    internal static Data Of(long value, Type type) => new(
        FormattableString.Invariant(
            $"{(type == typeof(int) ? "int32_t" : "int64_t")}({(value == long.MinValue ? "1ULL << 63" : value)})"),
        type,
        IsStable: true,
        Constant: value);

    internal static Data Of(bool value) => Of(value ? 1 : 0, typeof(int));
}

/// <summary>A reference to a variable, a field or an element. <c>Root</c> is the array that holds it.</summary>
internal sealed record Place(string Text, Type Type, ArrayParameter? Root = null, bool IsReadOnly = false) : Value
{
    /// <summary>Of a table of constants, if this is in one.</summary>
    internal Constants? Contents { get; init; }
}

/// <summary>Something that the lambda reaches on the host, and how each launch finds it from the delegate.</summary>
internal sealed record Captured(Expression Path, object? Sample, string Name) : Value;

/// <summary>What a span covers: a stackalloc, constants, an inline array, or a short managed array's copy.</summary>
internal sealed record LocalArray(
    string Name, Type Element, Data Length, bool IsReadOnly, ArrayParameter? Root = null) : Value
{
    internal LocalArray(string name, Type element, int length, bool isReadOnly, ArrayParameter? root = null)
        : this(name, element, Data.Of(length, typeof(int)), isReadOnly, root)
    {
    }

    /// <summary>Where a slice starts. A failed check uses that element, so even an empty slice has it.</summary>
    internal string Start { get; init; } = "0";

    /// <summary>The name is that of its only element.</summary>
    internal bool IsOneElement { get; init; }

    internal Constants? Contents { get; init; }

    internal Place At(string index) =>
        new(IsOneElement ? Name : $"{Name}[{Start} + {index}]", Element, Root, IsReadOnly) { Contents = Contents };
}

/// <summary>An address in a stackalloc, as bytes from its start, until a span is made of it.</summary>
internal sealed record Allocation(string Name, string Offset) : Value
{
    internal string Length => $"int(sizeof({Name}) / sizeof({Name}[0]))";
}

/// <summary>The bytes of an initialiser's constants.</summary>
internal sealed record Constants(byte[] Bytes) : Value;

/// <summary>A string or a comparer, which can only be passed on.</summary>
internal sealed record Opaque : Value;

/// <summary>The cells of a scatter sum.</summary>
internal sealed record Cells : Value;

/// <summary>A buffer or a tensor that the kernel takes. A buffer has the rank zero, and is a pointer.</summary>
internal sealed class ArrayParameter(string name, Type element, int rank)
{
    internal string Name => name;

    internal Type Element => element;

    internal int Rank => rank;

    internal bool IsWritten { get; set; }
}
