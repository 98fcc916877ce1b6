using System.Numerics;
using System.Reflection;
using System.Runtime.CompilerServices;

namespace Heddle.Translation;

/// <summary>A kernel's own arrays: the forms in which the compiler makes and fills a span, and its methods.</summary>
internal sealed class Spans(Translator translator)
{
    private const int MostBytes = 16384;

    private readonly Body body = translator.Body;
    private readonly Dictionary<Type, LocalArray> empties = [];

    // An allocation's type is known only once its span is made, which is after its initialiser has run.
    private readonly Dictionary<string, Constants> initialisers = [];

    /// <summary>The data of a field that the compiler has made for an initialiser.</summary>
    internal static Constants? ConstantsOf(MemberInfo? member)
    {
        if (member is not FieldInfo field || !field.Attributes.HasFlag(FieldAttributes.HasFieldRVA))
        {
            return null;
        }
        byte[] bytes = new byte[Layouts.SizeOf(field.FieldType)];
        RuntimeHelpers.InitializeArray(bytes, field.FieldHandle);
        return new Constants(bytes);
    }

    internal Allocation Allocate()
    {
        var made = new Allocation(body.NewName(), "0");
        SetEach($"{made.Name}[at]", made.Length, "{}");
        return made;
    }

    internal void Initialise(Allocation memory, Constants contents)
    {
        initialisers[memory.Name] = contents;
        SetEach($"{memory.Name}[at]", memory.Length, $"{memory.Name}_first[at]");
    }

    internal void Store(Allocation memory, Data value) =>
        body.Add($"{memory.Name}[({memory.Offset}) / sizeof({memory.Name}[0])] = {value.Text};");

    internal LocalArray Empty(Type span)
    {
        Type element = span.GenericTypeArguments[0];
        if (!empties.TryGetValue(element, out LocalArray? found))
        {
            empties[element] = found =
                new LocalArray(body.NewVariable(element).Text, element, 0, isReadOnly: false) { IsOneElement = true };
        }
        return found;
    }

    internal LocalArray Construct(Type span, Value[] given)
    {
        Type element = span.GenericTypeArguments[0];
        switch (given)
        {
            case [Allocation memory, Data length]:
                int count = Counted(length.Constant, element);
                body.Declare($"{body.Layouts.Spell(element)} {memory.Name}[{count}];");
                if (initialisers.Remove(memory.Name, out Constants? first))
                {
                    Table($"{memory.Name}_first", first, element, count);
                }
                return new LocalArray(memory.Name, element, count, isReadOnly: false);
            case [Constants contents, Data length]:
                return Table(body.NewName(), contents, element, length.Constant);
            case [Place only]:
                return new LocalArray(only.Text, element, 1, only.IsReadOnly, only.Root) { IsOneElement = true };
            default:
                throw new RefusalException("a kernel makes a span with stackalloc, or from a list such as [a, b].");
        }
    }

    /// <summary>Gives false if this is none of a span's methods, nor a helper that the compiler calls.</summary>
    internal bool TryCall(MethodBase method, Value[] given, out Value? result)
    {
        Type? owner = method.DeclaringType;
        result = null;
        if (IsSpan(owner))
        {
            result = Method(method, given);
            return true;
        }
        if (owner == typeof(MemoryExtensions))
        {
            throw Missing(method);
        }
        if (owner == typeof(RuntimeHelpers) && given is [Constants contents])
        {
            Type element = method.GetGenericArguments()[0];
            result = Table(body.NewName(), contents, element, contents.Bytes.Length / Layouts.SizeOf(element));
        }
        else if (method.Name.StartsWith("InlineArray", StringComparison.Ordinal) &&
            owner?.Name == "<PrivateImplementationDetails>")
        {
            (LocalArray array, Data first) = (Inline(given[0]), Data.Of(0, typeof(int)));
            Data number = given is [_, Data other] ? other : first;
            result = method.Name.EndsWith("Span", StringComparison.Ordinal)
                ? Slice(array, first, number) : translator.Element(array, number);
        }
        return result is not null;
    }

    internal static bool IsSpan(Type? type) =>
        type is { IsGenericType: true } && type.GetGenericTypeDefinition() is var kind &&
        (kind == typeof(Span<>) || kind == typeof(ReadOnlySpan<>));

    private static RefusalException Missing(MethodBase method) => RefusalException.Lacks(method, "Write a loop.");

    private static int Counted(long? length, Type element) =>
        length is > 0 and long count && count * Layouts.SizeOf(element) <= MostBytes
            ? (int)count
            : throw new RefusalException($"a kernel's own array has a constant length, and 1 to {MostBytes} bytes.");

    private static LocalArray Inline(Value owner) => owner is Place place
        ? new LocalArray(
            $"{place.Text}.{Layouts.Items}",
            Layouts.FieldsOf(place.Type)[0].FieldType,
            Layouts.InlineLength(place.Type) ?? 1,
            place.IsReadOnly,
            place.Root)
        : throw new RefusalException("a kernel can't capture an inline array. Use a managed array.");

    private static string Literal(byte[] bytes, Type element) =>
        element == typeof(float) ? Arithmetic.Digits(BitConverter.ToSingle(bytes))
        : element == typeof(double) ? Arithmetic.Digits(BitConverter.ToDouble(bytes))
        : FormattableString.Invariant($"{new BigInteger(bytes, isUnsigned: true)}ULL");

    private LocalArray Table(string name, Constants contents, Type element, long? length)
    {
        (int count, string type) = (Counted(length, element), body.Layouts.Spell(element));
        IEnumerable<string> items =
            contents.Bytes.Chunk(Layouts.SizeOf(element)).Take(count).Select(x => $"{type}({Literal(x, element)})");
        body.Declare($"const {type} {name}[] = {{{string.Join(", ", items)}}};");
        return new LocalArray(name, element, count, isReadOnly: true) { Contents = contents };
    }

    private Value? Method(MethodBase method, Value[] given)
    {
        LocalArray ArrayOf(Value span) => translator.Load(span) switch
        {
            LocalArray own => own,
            Captured { Sample: Array } table => translator.Captures.Table(table),
            _ => throw Missing(method),
        };

        if (method.IsConstructor)
        {
            body.Store((Place)given[0], Construct(method.DeclaringType!, given[1..]));
            return null;
        }
        if (method.Name == "get_Empty")
        {
            return Empty(method.DeclaringType!);
        }
        LocalArray array = ArrayOf(given[0]);
        switch (method.Name)
        {
            case "get_Item":
                return translator.Element(array, given[1]);
            case "get_Length":
                return array.Length;
            case "get_IsEmpty":
                return body.Compute($"{array.Length.Text} == 0", typeof(bool));
            case "op_Implicit":
                return array;
            case nameof(Span<>.Slice) when given is [_, Data start, .. var rest]:
                return Slice(array, start, rest is [Data length]
                    ? length : body.Compute($"heddle_subtract({array.Length.Text}, {start.Text})", typeof(int)));
            case nameof(Span<>.Clear) or nameof(Span<>.Fill):
                Body.NoteWrite(array.At("at"));
                SetEach(
                    array.At("at").Text,
                    array.Length.Text,
                    given is [_, Value each] ? body.As(each, array.Element) : "{}");
                return null;
            case nameof(Span<>.CopyTo):
                Copy(array, ArrayOf(given[1]));
                return null;
            default:
                throw Missing(method);
        }
    }

    private LocalArray Slice(LocalArray whole, Data start, Data length)
    {
        if (start.Constant == 0 && length.Constant >= 0 && length.Constant <= whole.Length.Constant)
        {
            return whole with { Length = length };
        }
        string end = $"uint64_t(uint32_t({start.Text})) + uint32_t({length.Text})";
        Data count = Checked($"{end} <= uint32_t({whole.Length.Text})", "a slice must be within its span", length);
        Data first = body.Compute($"{whole.Start} + ({count.Text} == 0 ? 0 : {start.Text})", typeof(int));
        return whole with { Start = first.Text, Length = count };
    }

    private void Copy(LocalArray from, LocalArray to)
    {
        string count =
            Checked($"{from.Length.Text} <= {to.Length.Text}", "CopyTo needs a span with room", from.Length).Text;
        // Two slices of one array may overlap.
        string index = $"({to.Start} > {from.Start} ? {count} - 1 - at : at)";
        Body.NoteWrite(to.At(index));
        SetEach(to.At(index).Text, count, from.At(index).Text);
    }

    /// <summary>The count, or zero if the check fails.</summary>
    private Data Checked(string condition, string what, Data count) =>
        body.Compute($"heddle_require({condition}, {Body.Quoted(what)}) ? {count.Text} : 0", typeof(int));

    private void SetEach(string element, string count, string value) =>
        body.Add($"for (int at = 0; at < {count}; ++at) {element} = {value};");
}
