using System.Reflection;

namespace Heddle.Translation;

/// <summary>Turns a lambda and all that it calls into one text.</summary>
internal sealed class Translator
{
    private const int MostNested = 4;

    private readonly List<(MethodBase Method, SourceLine From)> calls = [];

    internal Translator(SourceLine start)
    {
        Body = new Body(start);
        (Captures, Arithmetic, Spans) = (new Captures(Body), new Arithmetic(Body), new Spans(this));
    }

    internal Body Body { get; }

    internal Captures Captures { get; }

    internal Arithmetic Arithmetic { get; }

    internal Spans Spans { get; }

    /// <summary>The number of indices with which a scatter sum's cells were used.</summary>
    internal int CellRank { get; set; } = 1;

    /// <summary>Says where the translation has stopped.</summary>
    internal string Describe(RefusalException why)
    {
        string callers = string.Concat(calls.Skip(1).Reverse()
            .Select(each => $"\n  in {each.Method.DeclaringType?.Name}.{each.Method.Name}, called from {each.From}"));
        return $"heddle: {Body.Line}: this lambda can't be translated: {why.Message}{callers}";
    }

    internal Value Load(Value address) => address switch
    {
        Place place => Body.Load(place),
        Captured captured => Captures.Load(captured),
        _ => address,
    };

    internal Place Element(LocalArray array, Value index)
    {
        string safe = $"heddle_within({Body.As(index, typeof(long))}, {array.Length.Text})";
        return array.At(Body.Compute(safe, typeof(long)).Text);
    }

    internal Value? Invoke(Captured function, Value[] given)
    {
        (MethodInfo method, Value[] leading) = Captures.Called(function);
        return Invoke(method, [.. leading, .. given]);
    }

    internal Value? Invoke(MethodBase method, Value[] given)
    {
        if (method.Name == nameof(Action.Invoke) &&
            given is [Captured { Sample: Delegate or null } function, .. var rest])
        {
            return Invoke(function, rest);
        }
        if (new Intrinsics(this, method, given).TryCall(out Value? result) ||
            Spans.TryCall(method, given, out result) ||
            new Vectors(this, method, given).TryCall(out result))
        {
            return result;
        }
        if (calls.Count(each => each.Method == method) == MostNested)
        {
            throw new RefusalException($"{method.Name} calls itself. Use a loop, with a stackalloc for its stack.");
        }
        calls.Add((method, Body.Line));
        result = new Call(this, method, given).Run();
        calls.RemoveAt(calls.Count - 1);
        return result;
    }

    internal Value Construct(ConstructorInfo constructor, Value[] given)
    {
        Type type = constructor.DeclaringType!;
        if (Spans.IsSpan(type))
        {
            return Spans.Construct(type, given);
        }
        if (!Layouts.IsData(type))
        {
            throw new RefusalException(type.Name.StartsWith('<')
                ? "a kernel can't make a delegate. Use a local function."
                : $"a kernel can't make a {type.Name}. Use a struct of numbers, or capture it from outside.");
        }
        Place made = Body.NewVariable(type);
        Invoke(constructor, [made, .. given]);
        return Body.Load(made);
    }
}
