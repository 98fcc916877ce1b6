using System.Diagnostics.CodeAnalysis;
using System.Reflection;

namespace Heddle.Translation;

/// <summary>One call of a method, written out where it is made. This part follows its jumps.</summary>
internal sealed partial class Call
{
    private readonly Translator translator;
    private readonly Body body;
    private readonly MethodBase method;
    private readonly Dictionary<int, Instruction> steps;
    private readonly List<(int Offset, SourceLine Line)> lines;
    private readonly int end;
    private readonly Dictionary<int, int> arrivals;
    private readonly HashSet<int> starts;
    private readonly Dictionary<int, (string Label, Value[] Stack)> entries = [];
    private readonly Queue<int> waiting = new();
    private readonly Place[] arguments;
    private readonly Place[] locals;
    private List<Value> stack = [];

    internal Call(Translator translator, MethodBase method, Value[] given)
    {
        (this.translator, body, this.method) = (translator, translator.Body, method);
        MethodBody code = (method.DeclaringType is null ? null : method.GetMethodBody()) ??
            throw new RefusalException($"{method.Name} has no IL that can be read. Write it in C#.");
        if (code.ExceptionHandlingClauses.Count > 0)
        {
            throw new RefusalException(
                $"{method.Name} has try, using, lock or a foreach over a collection. Use `for`.");
        }
        steps = Instruction.Read(code.GetILAsByteArray()!).ToDictionary(each => each.Offset);
        lines = SourceLines.Of(method);
        end = steps.Values.Max(each => each.Next);
        arrivals = steps.Values.SelectMany(x => x.GoesOn ? [x.Next, .. x.Targets] : x.Targets).Append(0)
            .CountBy(x => x).ToDictionary();
        starts = [.. steps.Values.Where(x => x.Targets.Length > 0).SelectMany(x => x.Targets.Append(x.Next))];
        locals = [.. code.LocalVariables.Select(each => body.NewVariable(each.LocalType))];
        IEnumerable<Type> declared = method.GetParameters().Select(each => each.ParameterType);
        arguments = [.. (method.IsStatic ? declared : declared.Prepend(typeof(object))).Select(body.NewVariable)];
        for (int k = 0; k < given.Length; k++)
        {
            body.Store(arguments[k], given[k], isOnly: Changes("starg", "ldarga", k) == 0);
        }
    }

    /// <summary>Gives the method's result, if it has one.</summary>
    internal Value? Run()
    {
        (var outer, SourceLine caller) = (body.Statements, body.Line);
        var blocks = new SortedList<int, List<(SourceLine, string)>>();
        body.Add(JumpTo(0));
        while (waiting.TryDequeue(out int start))
        {
            blocks[start] = body.Statements = [];
            stack = [.. entries[start].Stack];
            body.Add($"{entries[start].Label}:;");
            RunBlock(start, caller);
        }
        outer.AddRange(blocks.Values.SelectMany(each => each));
        (body.Statements, body.Line) = (outer, caller);
        Type result = (method as MethodInfo)?.ReturnType ?? typeof(void);
        return result == typeof(void) ? null
            : entries.TryGetValue(end, out var last) ? last.Stack[0]
            : body.Load(body.NewVariable(result));
    }

    private int Changes(string store, string address, long variable) =>
        steps.Values.Where(x => x.Operand == variable).Sum(x => x.Name == store ? 1 : x.Name == address ? 2 : 0);

    /// <summary>
    /// Whether each use of a variable follows a store in its own block, and no reference to it is kept. Each store
    /// can then make a new variable. The compiler passes many spans through one such.
    /// </summary>
    private bool IsTemporary(long variable)
    {
        Instruction[] own = [.. steps.Values.Where(x => x.Operand == variable)];
        bool FollowsStore(Instruction use) => own.Any(store => store.Name == "stloc" && store.Offset < use.Offset &&
            !starts.Any(start => store.Offset < start && start <= use.Offset));

        Place place = locals[variable];
        return own.Where(x => x.Name is "ldloc" or "ldloca").All(FollowsStore) && !stack.Contains(place) &&
            !locals.Any(x => x.Type.IsByRef && x.Type.GetElementType() == place.Type);
    }

    private void RunBlock(int start, SourceLine caller)
    {
        var block = new List<Instruction>();
        for (int at = start; at != end && (at == start || !starts.Contains(at));)
        {
            block.Add(steps[at]);
            at = steps[at].GoesOn ? steps[at].Next : end;
        }
        // What comes before a throw only builds the exception.
        Instruction? thrower = block.Find(Throws);
        foreach (Instruction step in thrower is null ? block : [thrower])
        {
            body.Line = lines.FindLast(each => each.Offset <= step.Offset).Line ?? caller;
            if (thrower is not null)
            {
                body.Require("false", "a throw was reached");
                body.Add(body.Exit);
            }
            else if (step.Targets.Length > 0)
            {
                Branch(step);
            }
            else
            {
                Execute(step);
                if (step == block[^1])
                {
                    body.Add(JumpTo(step.Next));
                }
            }
        }
    }

    private bool Throws(Instruction step) =>
        step.Name == "throw" || (step.Name == "call" && NeverReturns(MethodAt(step)));

    /// <summary>The compiler's own helpers are for a switch expression that matches no arm.</summary>
    private static bool NeverReturns(MethodBase method) =>
        method.IsDefined(typeof(DoesNotReturnAttribute)) || method is
        {
            DeclaringType.Name: "<PrivateImplementationDetails>",
            Name: "ThrowSwitchExpressionException" or "ThrowSwitchExpressionExceptionParameterless",
        };

    private void Branch(Instruction step)
    {
        if (step.Name == "switch")
        {
            Data chosen = PopData();
            for (int k = 0; k < step.Targets.Length; k++)
            {
                body.Add($"if ({chosen.Text} == {k}) {{ {JumpTo(step.Targets[k])} }}");
            }
        }
        else if (step.GoesOn)
        {
            Data holds = step.Name is "brtrue" or "brfalse" ? Truth(Pop()) : Compare(step);
            bool jumpsOnTrue = step.Name != "brfalse";
            if (holds.Constant is long known)
            {
                body.Add(JumpTo(known != 0 == jumpsOnTrue ? step.Targets[0] : step.Next));
                return;
            }
            body.Add($"if ({(jumpsOnTrue ? "" : "!")}({holds.Text})) {{ {JumpTo(step.Targets[0])} }}");
        }
        body.Add(JumpTo(step.GoesOn ? step.Next : step.Targets[0]));
    }

    private static Data Truth(Value value) => value as Data ?? Data.Of(value is not Captured { Sample: null });

    private Data Compare(Instruction step)
    {
        (Value b, Value a) = (Pop(), Pop());
        bool asksEqual = step.Name is "ceq" or "beq";
        if (a is Data x && b is Data y)
        {
            return x.Constant is null || y.Constant is null || !asksEqual
                ? body.Compute(translator.Arithmetic.Condition(step, x, y), typeof(bool))
                : Data.Of(x.Constant == y.Constant);
        }
        return b is Captured { Sample: null }
            ? Data.Of(a is Captured { Sample: null } == asksEqual)
            : throw new RefusalException("a kernel compares an object only with null.");
    }

    /// <summary>Where paths meet, variables carry the numbers on the stack.</summary>
    private string JumpTo(int target)
    {
        if (!entries.TryGetValue(target, out var entry))
        {
            Value Carrier(Value value) =>
                value is Data data && arrivals[target] > 1
                    ? new Data(body.NewVariable(data.Type).Text, data.Type) : value;

            entries[target] = entry = (body.NewName(), [.. stack.Select(Carrier)]);
            waiting.Enqueue(target);
        }
        IEnumerable<string> moves =
            from pair in entry.Stack.Zip(stack)
            where pair.First != pair.Second
            select pair.First is Data to
                ? $"{to.Text} = {body.As(pair.Second, to.Type)}; " : throw Body.DependsOnPath();
        return $"{string.Concat(moves)}goto {entry.Label};";
    }

    private Value Pop()
    {
        Value top = stack[^1];
        stack.RemoveAt(stack.Count - 1);
        return top;
    }

    private Data PopData() => Pop() as Data ??
        throw new RefusalException("a kernel has no arithmetic on pointers. Use the indexer of a buffer or a span.");
}
