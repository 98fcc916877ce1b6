using System.Text;
using System.Text.RegularExpressions;

namespace Heddle.Translation;

/// <summary>The text of a kernel. IL's jumps become gotos, so all variables are declared at its start.</summary>
internal sealed partial class Body(SourceLine first)
{
    private readonly List<string> declarations = [];

    // References and objects exist only while translating. So a variable that holds one can hold no other.
    private readonly Dictionary<string, Value> known = [];
    private int names;

    internal Layouts Layouts { get; } = new();

    internal SourceLine Line { get; set; } = first;

    internal List<(SourceLine Line, string Text)> Statements { get; set; } = [];

    /// <summary>What ends an iteration that has failed.</summary>
    internal string Exit { get; set; } = "return;";

    internal static string Identifier(string name) =>
        NotInWord().Replace(name, "_").Trim('_') is [>= 'A', ..] word ? word : "x";

    internal static string Quoted(string text) => '"' + string.Concat(Encoding.UTF8.GetBytes(text).Select(each =>
        char.IsAsciiLetterOrDigit((char)each)
            ? $"{(char)each}" : "\\" + Convert.ToString(each, 8).PadLeft(3, '0'))) + '"';

    internal string NewName() => $"v{names++}";

    internal void Add(string statement) => Statements.Add((Line, statement));

    internal void Require(string condition, string what) => Add($"heddle_require({condition}, {Quoted(what)});");

    internal void Declare(string declaration) => declarations.Add(declaration);

    internal Place NewVariable(Type type)
    {
        var made = new Place(NewName(), type);
        if (type.IsValueType && !type.IsByRefLike)
        {
            Declare($"{Layouts.Spell(type)} {made.Text}{{}};");
        }
        return made;
    }

    /// <summary>Computes C++ of any number's type here, and gives it as the stack has it.</summary>
    internal Data Compute(string text, Type type)
    {
        Place made = NewVariable(Layouts.OnStack(type));
        Add($"{made.Text} = {Cast(text, type, made.Type)};");
        return new Data(made.Text, made.Type);
    }

    internal string Cast(string text, Type from, Type to) =>
        from == to || !Layouts.IsNumber(to) ? text : $"{Layouts.Spell(to)}({text})";

    /// <summary>A value of the stack, for a variable or parameter of that type.</summary>
    internal string As(Value value, Type type) => value is Data data
        ? Cast(data.Text, data.Type, type)
        : throw new RefusalException("a kernel can't treat a reference or a pointer as a number.");

    internal Value? Known(Place place) => known.GetValueOrDefault(place.Text);

    internal Value Load(Place place) => Known(place) ?? (Layouts.IsData(place.Type)
        ? Compute(place.Text, place.Type)
        : throw new RefusalException(
            $"a kernel can't make or copy a {place.Type.Name}. Capture it, or for a span use stackalloc."));

    internal static void NoteWrite(Place place)
    {
        if (place.IsReadOnly)
        {
            throw new RefusalException("a kernel can't write to managed memory. Use a Buffer, or Compute.Map.");
        }
        place.Root?.IsWritten = true;
    }

    /// <summary><paramref name="isOnly"/> says that nothing else changes this variable.</summary>
    internal void Store(Place place, Value value, bool isOnly = false)
    {
        NoteWrite(place);
        if (value is Data data)
        {
            Add($"{place.Text} = {As(data, place.Type)};");
            if (isOnly && data.IsStable &&
                (Layouts.SizeOf(place.Type) == Layouts.SizeOf(data.Type) || data.Constant is 0 or 1))
            {
                known[place.Text] = data;
            }
        }
        else if (value is Allocation)
        {
            throw new RefusalException("a kernel has no pointers. Write `Span<T> x = stackalloc T[8]`.");
        }
        else if (!known.TryAdd(place.Text, value) && known[place.Text] != value)
        {
            throw DependsOnPath();
        }
    }

    internal static RefusalException DependsOnPath() =>
        new("which object or reference this is depends on the path. Choose between the values that they hold.");

    internal string Text(SourceLine start)
    {
        var text = new StringBuilder();
        SourceLine? last = null;
        foreach ((SourceLine line, string statement) in declarations.Select(each => (start, each)).Concat(Statements))
        {
            if (line != last)
            {
                text.Append("\n#line ").Append(line.Line).Append(' ')
                    .Append(line.File == last?.File ? "" : Quoted(line.File)).Append('\n');
            }
            text.Append(statement).Append(' ');
            last = line;
        }
        return text.Append('\n').ToString();
    }

    [GeneratedRegex("[^A-Za-z0-9]+")]
    private static partial Regex NotInWord();
}
