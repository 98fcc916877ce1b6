using System.Collections.Concurrent;
using System.Diagnostics.CodeAnalysis;
using System.Reflection;
using System.Runtime.CompilerServices;

namespace Heddle.Translation;

/// <summary>How a lambda is launched, which decides what its parameters are.</summary>
internal enum Use
{
    Loop,
    Reduction,
    ScatterSum,
    Map,
}

/// <summary>A lambda's kernel. Its parameters are what it captures, and then the arrays of the launch.</summary>
[SuppressMessage("Design", "CA1001", Justification = "A translation lasts as long as the process.")]
internal sealed class Lambda
{
    private const int MostParameters = 128;

    private static readonly ConcurrentDictionary<(MethodInfo, Type, Use), Lambda[]> Known = new();

    [ThreadStatic]
    private static Argument[]? threadArguments;

    private readonly Kernel kernel;
    private readonly Captures.Reader read;
    private readonly int count;

    private Lambda(Delegate function, Use use)
    {
        MethodInfo method = function.Method;
        string name = Body.Identifier(method.Name.Split('>')[0]);
        SourceLine start = (method.DeclaringType is null ? [] : SourceLines.Of(method)) is [var first, ..]
            ? first.Line : new SourceLine(name, 1);
        var translator = new Translator(start);
        try
        {
            ArrayParameter[] own = Translate(translator, function, use);
            string text = translator.Body.Text(start);
            (string[] captured, read) = translator.Captures.Finish(text);
            count = captured.Length;
            string parameters = string.Join(", ", captured.Concat(own.Select(translator.Captures.Declaration)));
            kernel = new Kernel(name, parameters, text, translator.Body.Layouts.Preamble);
        }
        catch (RefusalException why)
        {
            throw new HeddleException(ErrorCode.CompileFailed, translator.Describe(why));
        }
    }

    /// <summary>
    /// Translates the lambda, unless an earlier launch has done so for objects like the ones that it has.
    /// </summary>
    internal static void Run<TRunner>(Queue queue, Delegate function, Use use, TRunner runner,
        params ReadOnlySpan<Argument> arrays)
        where TRunner : struct, Kernel.IRunner
    {
        ArgumentNullException.ThrowIfNull(function);
        if (!RuntimeFeature.IsDynamicCodeSupported)
        {
            throw new HeddleException(
                ErrorCode.Unsupported,
                "heddle: a lambda is translated from its IL, which a Native AOT program doesn't have.\n" +
                "Give the loop as a Kernel's text, or publish without PublishAot.");
        }
        Argument[] arguments = threadArguments ??= new Argument[MostParameters];
        (MethodInfo, Type, Use) key = (function.Method, function.GetType(), use);
        Lambda found = Find(Known.GetValueOrDefault(key, []), function, arguments) ?? Add(key, function, arguments);
        Span<Argument> used = arguments.AsSpan(0, found.count + arrays.Length);
        try
        {
            arrays.CopyTo(used[found.count..]);
            found.kernel.Run(queue, runner, used);
        }
        finally
        {
            used.Clear();
        }
    }

    private static Lambda? Find(Lambda[] versions, Delegate function, Argument[] arguments)
    {
        foreach (Lambda each in versions)
        {
            if (each.read(function, arguments))
            {
                return each;
            }
        }
        return null;
    }

    private static Lambda Add((MethodInfo, Type, Use Use) key, Delegate function, Argument[] arguments)
    {
        var made = new Lambda(function, key.Use);
        Known.AddOrUpdate(key, [made], (_, others) => [made, .. others]);
        return Find([made], function, arguments) ??
            throw new InvalidOperationException("Another thread changed what the lambda captures during its launch.");
    }

    /// <summary>The statement that gives a reduction its term.</summary>
    private static string Return(Type type, string term) => Layouts.IsComplex(type)
        ? $"return bit_cast<hd::complex<{(type == typeof(ComplexF) ? "float" : "double")}>>({term});"
        : $"return {term};";

    private static ArrayParameter[] Translate(Translator translator, Delegate function, Use use)
    {
        Body body = translator.Body;
        MethodInfo signature = function.GetType().GetMethod(nameof(Action.Invoke))!;
        Type[] types = [.. signature.GetParameters().Select(each => each.ParameterType)];
        Value[] given = [.. types.Select((type, k) => translator.Arithmetic.Index("ijk"[k..(k + 1)], type))];
        ArrayParameter[] own = [];
        if (use == Use.Map)
        {
            own = [.. types.Append(signature.ReturnType).Select((type, k) => new ArrayParameter($"array{k}", type, 0))];
            given = [.. own[..^1].Select(each => body.Compute($"{each.Name}[i]", each.Element))];
        }
        given[^1] = use == Use.ScatterSum ? new Cells() : given[^1];
        body.Exit = use == Use.Reduction
            ? Return(signature.ReturnType, $"{body.Layouts.Spell(signature.ReturnType)}()") : body.Exit;

        Value? result = translator.Invoke(translator.Captures.Root(function), given);
        switch (use)
        {
            case Use.Reduction:
                body.Add(Return(signature.ReturnType, body.As(result!, signature.ReturnType)));
                break;
            case Use.ScatterSum:
                return [new ArrayParameter(
                    "cells_", types[^1].GenericTypeArguments[0], translator.CellRank) { IsWritten = true }];
            case Use.Map when translator.Captures.HasArrays:
                throw new RefusalException("Compute.Map's lambda can't use a buffer or a tensor. Use Queue.For.");
            case Use.Map:
                body.Store(new Place($"{own[^1].Name}[i]", signature.ReturnType, own[^1]), result!);
                break;
        }
        return own;
    }
}
