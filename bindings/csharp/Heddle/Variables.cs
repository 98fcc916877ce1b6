using System.Reflection;
using static Heddle.Native;

namespace Heddle;

/// <summary>Refuses a graph's body that swaps or reassigns its data, which its recording can't repeat.</summary>
internal sealed unsafe class Variables
{
    private const BindingFlags Declared = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;

    // How far the search goes from the body, so that a large program doesn't make a capture slow.
    private const int MostObjects = 2000;
    private const int MostItems = 256;

    private readonly HashSet<object> seen = new(ReferenceEqualityComparer.Instance);
    private readonly Queue<object> waiting = new();
    private readonly List<(string Name, Func<object?> Read, object Value, nint Address)> found = [];

    private Variables(Action body)
    {
        waiting.Enqueue(body);
        while (seen.Count < MostObjects && waiting.TryDequeue(out object? next))
        {
            Enter(next);
        }
    }

    internal static Action Watched(Action body, Queue queue)
    {
        ArgumentNullException.ThrowIfNull(body);
        return () =>
        {
            var before = new Variables(body);
            body();
            foreach ((string name, Func<object?> read, object value, nint address) in before.found)
            {
                if (read() is not IElements now || ReferenceEquals(now, value) || now.FirstElement == address)
                {
                    continue;
                }
                Check(heddle_queue_is_body_input(queue.Handle, (void*)address, out int isInput));
                if (isInput != 0)
                {
                    throw new HeddleException(
                        ErrorCode.Capturing,
                        $"heddle: the body of a graph swaps or reassigns `{name}`, which its recording can't repeat. " +
                        "Every round uses the same memory: copy or assign the new values into it.");
                }
            }
        };
    }

    private void Note(string name, Func<object?> read)
    {
        object? value = read();
        if (value is IElements memory)
        {
            found.Add((name, read, value, memory.FirstElement));
        }
        else if (value is not (null or string) && seen.Add(value))
        {
            waiting.Enqueue(value);
        }
    }

    private void Enter(object value)
    {
        if (value is Delegate function)
        {
            Note("", () => function.Target);
            for (Type? owner = function.Method.DeclaringType; owner is not null; owner = owner.DeclaringType)
            {
                NoteFields(owner, null, BindingFlags.Static);
            }
        }
        else if (value is object?[] or System.Collections.IList and not Array)
        {
            var items = (System.Collections.IList)value;
            foreach (int k in Enumerable.Range(0, Math.Min(items.Count, MostItems)))
            {
                Note($"[{k}]", () => k < items.Count ? items[k] : null);
            }
        }
        else
        {
            for (Type? type = value.GetType(); type is not null; type = type.BaseType)
            {
                NoteFields(type, value, BindingFlags.Instance);
            }
        }
    }

    private void NoteFields(Type type, object? owner, BindingFlags kind)
    {
        if (type.Assembly == typeof(Variables).Assembly || type.Assembly == typeof(object).Assembly ||
            type.ContainsGenericParameters)
        {
            return;
        }
        foreach (FieldInfo field in type.GetFields(Declared | kind))
        {
            if (!field.FieldType.IsValueType && !field.FieldType.IsPointer && !field.FieldType.IsFunctionPointer)
            {
                Note(field.Name, () => field.GetValue(owner));
            }
        }
    }
}

/// <summary>A buffer or a tensor.</summary>
internal interface IElements
{
    /// <summary>The address that stands for its memory, or zero if it has none.</summary>
    nint FirstElement { get; }
}
