using System.Linq.Expressions;
using System.Reflection;
using System.Text.RegularExpressions;

namespace Heddle.Translation;

/// <summary>What a lambda reads from the host. Every launch reads it again, so no value is stale.</summary>
internal sealed partial class Captures(Body body)
{
    private const int MostTableBytes = 512;

    private readonly ParameterExpression lambda = Expression.Parameter(typeof(Delegate));
    private readonly List<Expression> guards = [];
    private readonly List<(string Name, Func<string> Declare, Expression Argument)> parameters = [];
    private readonly Dictionary<(Expression? Owner, object Step), Captured> reached = [];
    private readonly Dictionary<Captured, Value> values = new(ReferenceEqualityComparer.Instance);
    private readonly Dictionary<Captured, ArrayParameter> arrays = new(ReferenceEqualityComparer.Instance);

    /// <summary>
    /// Fills the arguments, unless the lambda's objects differ from those that it was translated for.
    /// </summary>
    internal delegate bool Reader(Delegate lambda, Argument[] arguments);

    internal bool HasArrays => arrays.Count > 0;

    internal Captured Root(Delegate function) => new(lambda, function, "lambda");

    internal void Pin(Captured value) =>
        guards.Add(Expression.Equal(value.Path, Expression.Constant(value.Sample, value.Path.Type)));

    internal Captured Field(Captured? owner, FieldInfo field) => Step(
        owner,
        field,
        field.Name.Replace(">k__BackingField", ""),
        () => (Expression.Field(owner?.Path, field), field.GetValue(owner?.Sample)));

    internal Captured Property(Captured owner, string name)
    {
        const BindingFlags Any = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;
        PropertyInfo property = owner.Path.Type.GetProperty(name, Any)!;
        return Step(owner, name, owner.Name + name, () =>
            (Expression.Property(owner.Path, property), property.GetValue(owner.Sample)));
    }

    /// <summary>The method of a delegate, and the object that goes before its arguments, if there is one.</summary>
    internal (MethodInfo Method, Value[] Leading) Called(Captured function)
    {
        var sample = (Delegate)NotNull(function);
        if (!sample.HasSingleTarget)
        {
            throw new RefusalException("a kernel can't call a delegate that combines several.");
        }
        Pin(Property(function, nameof(Delegate.HasSingleTarget)));
        if (function.Path != lambda)
        {
            guards.Add(Expression.Equal(
                Expression.Property(function.Path, nameof(Delegate.Method)), Expression.Constant(sample.Method)));
        }
        Captured target = Property(function, nameof(Delegate.Target));
        return (sample.Method, target.Sample is null ? [] : [target]);
    }

    /// <summary>Numbers become parameters, and structs are built from those. Objects stay on the host.</summary>
    internal Value Load(Captured place)
    {
        Type type = place.Path.Type;
        if (!Layouts.IsData(type))
        {
            return place;
        }
        if (!values.TryGetValue(place, out Value? found))
        {
            values[place] = found = Layouts.IsNumber(type) ? Number(place, type) : Struct(place, type);
        }
        return found;
    }

    internal ArrayParameter Array(Captured view, Type element, int rank)
    {
        if (!arrays.TryGetValue(view, out ArrayParameter? found))
        {
            NotNull(view);
            arrays[view] = found = new ArrayParameter(NameFor(view), element, rank);
            Type sort = (rank == 0 ? typeof(BufferView<>) : typeof(TensorView<>)).MakeGenericType(element);
            Expression argument = Expression.Convert(Expression.Convert(view.Path, sort), typeof(Argument));
            parameters.Add((found.Name, () => Declaration(found), argument));
        }
        return found.Rank == rank
            ? found : throw new RefusalException($"`{view.Name}` is given both {found.Rank} and {rank} indices.");
    }

    internal string Declaration(ArrayParameter array)
    {
        string element = (array.IsWritten ? "" : "const ") + body.Layouts.Spell(array.Element);
        return array.Rank == 0 ? $"{element}* {array.Name}" : $"hd::view<{element}, {array.Rank}> {array.Name}";
    }

    /// <summary>A short managed array travels with the launch, number by number.</summary>
    internal LocalArray Table(Captured array)
    {
        if (values.TryGetValue(array, out Value? found))
        {
            return (LocalArray)found;
        }
        var sample = (Array)NotNull(array);
        Type element = sample.GetType().GetElementType()!;
        if (!Layouts.IsData(element) || sample.Length is 0 or > 64 ||
            sample.Length * Layouts.SizeOf(element) > MostTableBytes)
        {
            throw new RefusalException(
                $"`{array.Name}` is a managed array, of which a kernel reads only 1 to 64 numbers or structs, in " +
                $"{MostTableBytes} bytes. Copy it into a Buffer, or use Compute.Map.");
        }
        Pin(Property(array, nameof(sample.Length)));
        string[] items =
        [
            .. Enumerable.Range(0, sample.Length).Select(k => body.As(
                Load(Step(array, k, array.Name + k, () =>
                    (Expression.ArrayIndex(array.Path, Expression.Constant(k)), sample.GetValue(k)))),
                element)),
        ];
        var made = new LocalArray(body.NewName(), element, sample.Length, isReadOnly: true);
        body.Declare($"const {body.Layouts.Spell(element)} {made.Name}[] = {{{string.Join(", ", items)}}};");
        values[array] = made;
        return made;
    }

    /// <summary>The declarations of the parameters that the text uses.</summary>
    internal (string[] Declarations, Reader Read) Finish(string text)
    {
        HashSet<string> words = [.. Word().Matches(text).Select(each => each.Value)];
        var used = parameters.Where(each => words.Contains(each.Name)).ToArray();
        ParameterExpression arguments = Expression.Parameter(typeof(Argument[]));
        Expression fill = Expression.Block(
        [
            .. used.Select((each, k) =>
                Expression.Assign(Expression.ArrayAccess(arguments, Expression.Constant(k)), each.Argument)),
            Expression.Constant(true),
        ]);
        Expression all = guards.Append(fill).Aggregate(Expression.AndAlso);
        return ([.. used.Select(each => each.Declare())], Expression.Lambda<Reader>(all, lambda, arguments).Compile());
    }

    private static object NotNull(Captured value) =>
        value.Sample ?? throw new RefusalException($"`{value.Name}` is null.");

    [GeneratedRegex(@"\w+")]
    private static partial Regex Word();

    private Captured Step(Captured? owner, object step, string name, Func<(Expression Path, object? Sample)> take)
    {
        if (!reached.TryGetValue((owner?.Path, step), out Captured? found))
        {
            _ = owner is null ? null : NotNull(owner);
            (Expression path, object? sample) = take();
            if (path.Type.IsPointer)
            {
                throw new RefusalException($"`{name}` is a pointer. Wrap its memory in a BufferView.");
            }
            if (!path.Type.IsValueType)
            {
                // An object's class decides its virtual calls.
                Type? type = sample?.GetType();
                guards.Add(type is null
                    ? Expression.ReferenceEqual(path, Expression.Constant(null))
                    : Expression.TypeEqual(path, type));
                path = type is null ? path : Expression.Convert(path, type);
            }
            reached[(owner?.Path, step)] = found = new Captured(path, sample, name);
        }
        return found;
    }

    /// <summary>The last underscore keeps it apart from C++'s words, and errors leave it out.</summary>
    private string NameFor(Captured value)
    {
        string name = Body.Identifier(value.Name);
        while (parameters.Exists(each => each.Name == name + "_"))
        {
            name += parameters.Count;
        }
        return name + "_";
    }

    private Data Number(Captured place, Type type)
    {
        string name = NameFor(place);
        Expression argument = Expression.Call(typeof(Argument), nameof(Argument.Value), [type], place.Path);
        parameters.Add((name, () => $"const {body.Layouts.Spell(type)} {name}", argument));
        return new Data(body.Cast(name, type, Layouts.OnStack(type)), Layouts.OnStack(type), IsStable: true);
    }

    private Data Struct(Captured place, Type type)
    {
        FieldInfo[] fields = Layouts.FieldsOf(type);
        if (fields is [FieldInfo only] && Layouts.SizeOf(type) >= 2 * Layouts.SizeOf(only.FieldType))
        {
            throw new RefusalException($"a kernel can't capture {type.Name}, an inline array. Use a managed array.");
        }
        Place made = body.NewVariable(type);
        foreach (FieldInfo field in fields)
        {
            body.Declare(
                $"{made.Text}.{Layouts.NameOf(field)} = {body.As(Load(Field(place, field)), field.FieldType)};");
        }
        return new Data(made.Text, type);
    }
}
