using System.Numerics;
using System.Reflection;

namespace Heddle.Translation;

/// <summary>Vector2, Vector3 and Vector4, whose own IL is written for a CPU's registers.</summary>
/// <remarks>A lambda has their operators, Dot, Cross, Length, Distance, Normalize, Min, Max and Abs.</remarks>
internal sealed class Vectors(Translator translator, MethodBase method, Value[] given)
{
    private readonly Body body = translator.Body;
    private readonly Type type = method.DeclaringType ?? typeof(void);

    private FieldInfo[] Fields => Layouts.FieldsOf(type);

    internal bool TryCall(out Value? result)
    {
        result = null;
        if (type != typeof(Vector2) && type != typeof(Vector3) && type != typeof(Vector4))
        {
            return false;
        }
        if (method is ConstructorInfo && given[0] is Place made)
        {
            body.Store(made, Pack(given.Length == 2 ? Spread(given[1]) : given[1..].SelectMany(Parts)));
            return true;
        }
        string[][] operands = [.. given.Select(each => Spread(translator.Load(each)))];
        result = (method.Name, operands) switch
        {
            ("op_Addition" or "Add", [var a, var b]) => Pack(Each(a, "+", b)),
            ("op_Subtraction" or "Subtract", [var a, var b]) => Pack(Each(a, "-", b)),
            ("op_Multiply" or "Multiply", [var a, var b]) => Pack(Each(a, "*", b)),
            ("op_Division" or "Divide", [var a, var b]) => Pack(Each(a, "/", b)),
            ("op_UnaryNegation" or "Negate", [var a]) => Pack(a.Select(x => $"-{x}")),
            ("Abs", [var a]) => Pack(a.Select(x => $"fabs({x})")),
            ("SquareRoot", [var a]) => Pack(a.Select(x => $"sqrt({x})")),
            ("Min" or "Max", [var a, var b]) => Pack([.. a.Zip(b, Extreme)]),
            ("Dot", [var a, var b]) => Real(Dot(a, b)),
            ("LengthSquared", [var a]) => Real(Dot(a, a)),
            ("Length", [var a]) => Real($"sqrt({Dot(a, a)})"),
            ("DistanceSquared", [var a, var b]) => Real(Dot(Each(a, "-", b), Each(a, "-", b))),
            ("Distance", [var a, var b]) => Real($"sqrt({Dot(Each(a, "-", b), Each(a, "-", b))})"),
            ("Normalize", [var a]) => Pack(Each(a, "/", Spread(Real($"sqrt({Dot(a, a)})")))),
            ("Cross", [[var x, var y, var z], [var u, var v, var w]]) =>
                Pack(Each(Each([y, z, x], "*", [w, u, v]), "-", Each([z, x, y], "*", [v, w, u]))),
            ("op_Equality", [var a, var b]) => body.Compute(string.Join(" && ", Each(a, "==", b)), typeof(bool)),
            ("Equals", [var a, var b]) => body.Compute(
                string.Join(" && ", a.Zip(b, (x, y) => $"({x} == {y} || (isnan({x}) && isnan({y})))")), typeof(bool)),
            ("op_Inequality", [var a, var b]) => body.Compute(string.Join(" || ", Each(a, "!=", b)), typeof(bool)),
            ("get_Zero" or "get_One" or "get_UnitX" or "get_UnitY" or "get_UnitZ" or "get_UnitW", _) =>
                Pack(Fields.Select(each =>
                    method.Name is "get_One" || method.Name.EndsWith(each.Name, StringComparison.Ordinal) ? "1" : "0")),
            _ => throw RefusalException.Lacks(method, "Write it out with X, Y and Z."),
        };
        return true;
    }

    private static string[] Each(string[] a, string mark, string[] b) => [.. a.Zip(b, (x, y) => $"({x} {mark} {y})")];

    /// <summary>In pairs, as .NET adds them.</summary>
    private static string Dot(string[] a, string[] b) =>
        string.Join(" + ", Each(a, "*", b).Chunk(2).Select(pair => $"({string.Join(" + ", pair)})"));

    private Data Real(string text) => body.Compute(text, typeof(float));

    private string Extreme(string a, string b) => body.As(
        translator.Invoke(typeof(MathF).GetMethod(method.Name)!, [Real(a), Real(b)])!, typeof(float));

    private string[] Parts(Value value) =>
        value is Data { IsReal: false } vector && Layouts.FieldsOf(vector.Type) is var fields
        ? [.. fields.Select(each => $"{vector.Text}.{Layouts.NameOf(each)}")]
        : [body.As(value, typeof(float))];

    private string[] Spread(Value value) =>
        Parts(value) is [string only] ? [.. Fields.Select(_ => only)] : Parts(value);

    private Data Pack(IEnumerable<string> parts) => body.Compute($"{{{string.Join(", ", parts)}}}", type);
}
