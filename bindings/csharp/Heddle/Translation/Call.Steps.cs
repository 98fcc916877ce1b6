using System.Linq.Expressions;
using System.Reflection;

namespace Heddle.Translation;

// The instructions that don't jump.
internal sealed partial class Call
{
    private Type? constraint;

    private Type[]? TypeArguments => method.DeclaringType?.GenericTypeArguments;

    private Type[]? MethodArguments => method.IsGenericMethod ? method.GetGenericArguments() : null;

    private static RefusalException AssignsCaptured(string name) => new(
        $"a kernel can't assign to `{name}`, which lives on the host. Store into a Buffer, or use Queue.Sum.");

    private static RefusalException FollowsPointer() =>
        new("a kernel can't follow a pointer. Use the indexer of a buffer or a span.");

    private MemberInfo? MemberAt(Instruction step) =>
        method.Module.ResolveMember((int)step.Operand, TypeArguments, MethodArguments);

    private MethodBase MethodAt(Instruction step) => (MethodBase)MemberAt(step)!;

    private FieldInfo FieldAt(Instruction step) => (FieldInfo)MemberAt(step)!;

    private Type TypeAt(Instruction step) =>
        method.Module.ResolveType((int)step.Operand, TypeArguments, MethodArguments);

    private void Execute(Instruction step)
    {
        if (Result(step) is Value result)
        {
            stack.Add(result);
        }
    }

    private Value? Result(Instruction step)
    {
        Arithmetic arithmetic = translator.Arithmetic;
        switch (step.Name)
        {
            case "nop" or "readonly" or "volatile" or "unaligned":
                return null;
            case "dup":
                return stack[^1];
            case "pop":
                Pop();
                return null;
            case "ldc":
                return Arithmetic.Constant(step);
            case "ldnull":
                return new Captured(Expression.Constant(null), null, "null");
            case "ldstr":
                return new Opaque();
            case "sizeof":
                return Data.Of(Layouts.SizeOf(TypeAt(step)), typeof(int));
            case "add" when stack[^2] is Allocation memory:
                string offset = PopData().Text;
                Pop();
                return memory with { Offset = offset };
            case "add" or "sub" or "mul" or "div" or "rem" or "and" or "or" or "xor" or "shl" or "shr":
                Data second = PopData();
                return arithmetic.Binary(step, PopData(), second);
            case "neg" or "not":
                return arithmetic.Unary(step, PopData());
            case "conv":
                return arithmetic.Convert(step, steps[step.Next], PopData());
            case "ceq" or "cgt" or "clt":
                return Compare(step);
            case "constrained":
                constraint = TypeAt(step);
                return null;
            case "call" or "callvirt" or "newobj":
                return Invoke(step);
            case "localloc":
                Pop();
                return translator.Spans.Allocate();
            case "initblk" or "cpblk" when stack is [.., Allocation to, Value from, Data { Constant: long size }]:
                stack.RemoveRange(stack.Count - 3, 3);
                translator.Spans.Initialise(to, from switch
                {
                    Data { Constant: long each } => new Constants([.. Enumerable.Repeat((byte)each, (int)size)]),
                    _ => from as Constants ?? (from as Place)?.Contents ?? throw FollowsPointer(),
                });
                return null;
            case "stind" or "stobj" when stack is [.., Allocation to, Data item]:
                stack.RemoveRange(stack.Count - 2, 2);
                translator.Spans.Store(to, item);
                return null;
            case "ldtoken" or "ldsflda" when Spans.ConstantsOf(MemberAt(step)) is Constants constants:
                return constants;
            case "ldlen":
                return Data.Of(ArrayOf(Pop()).Length.Constant!.Value, typeof(long));
            case "ldarg" or "ldloc" or "ldind" or "ldobj" or "ldfld" or "ldsfld" or "ldelem":
                return translator.Load(Address(step));
            case "ldarga" or "ldloca" or "ldflda" or "ldsflda" or "ldelema":
                return Address(step);
            case "starg" or "stloc" or "stind" or "stobj" or "stfld" or "stsfld" or "stelem":
                Value stored = Pop();
                if (step.Name == "stloc" && stored is LocalArray && IsTemporary(step.Operand))
                {
                    locals[step.Operand] = body.NewVariable(locals[step.Operand].Type);
                }
                Store(Address(step), stored, step.Name == "stloc" && Changes("stloc", "ldloca", step.Operand) == 1);
                return null;
            case "initobj":
                Type type = TypeAt(step);
                Value zero = Spans.IsSpan(type)
                    ? translator.Spans.Empty(type) : new Data($"{body.Layouts.Spell(type)}{{}}", type);
                Store(Pop(), zero, isOnly: false);
                return null;
            default:
                throw new RefusalException(step.Name switch
                {
                    "newarr" => "a kernel can't make an array. Use `Span<T> x = stackalloc T[8]`, or a struct.",
                    "ldftn" or "ldvirtftn" => "a kernel can't make a delegate. Use a local function.",
                    "box" or "isinst" or "castclass" or "unbox" =>
                        "a kernel can't box values or test types. For HasFlag, use `&`.",
                    "ldtoken" => "a kernel has no typeof. Capture what depends on the type.",
                    _ => $"a kernel can't do what IL calls `{step.Name}`. Do that outside, and capture the result.",
                });
        }
    }

    private void Store(Value address, Value value, bool isOnly) =>
        body.Store(address as Place ?? throw AssignsCaptured((address as Captured)?.Name ?? "this"), value, isOnly);

    private LocalArray ArrayOf(Value array) => translator.Captures.Table((Captured)array);

    /// <summary>What a load or a store is about.</summary>
    private Value Address(Instruction step)
    {
        switch (step.Name[2..].TrimEnd('a'))
        {
            case "arg":
                return arguments[step.Operand];
            case "loc":
                return locals[step.Operand];
            case "sfld":
                return translator.Captures.Field(null, FieldAt(step));
            case "elem":
                Value index = Pop();
                return translator.Element(ArrayOf(Pop()), index);
            case "fld":
                return Field(Pop(), FieldAt(step));
            default:
                return Pop() is var address and (Place or Captured) ? address : throw FollowsPointer();
        }
    }

    private Value Field(Value owner, FieldInfo field)
    {
        // A variable may stand for a captured struct that has references.
        owner = owner is Place variable && body.Known(variable) is Captured captured ? captured : owner;
        string member = "." + Layouts.NameOf(field);
        return owner switch
        {
            // A number's own methods read it as a field.
            _ when Layouts.IsNumber(field.DeclaringType!) && field.FieldType == field.DeclaringType => owner,
            Captured host => translator.Captures.Field(host, field),
            Place place when !Layouts.IsNumber(place.Type) && place.Type == field.DeclaringType =>
                place with { Text = place.Text + member, Type = field.FieldType },
            Data data when !Layouts.IsNumber(data.Type) => new Place(data.Text + member, field.FieldType),
            _ => throw new RefusalException($"a kernel doesn't have this member of {field.DeclaringType!.Name}."),
        };
    }

    private Value? Invoke(Instruction step)
    {
        MethodBase callee = MethodAt(step);
        int count = callee.GetParameters().Length + (callee.IsStatic || step.Name == "newobj" ? 0 : 1);
        Value[] given = [.. stack[^count..]];
        stack.RemoveRange(stack.Count - count, count);
        (Type? actual, constraint) = (constraint, null);
        if (step.Name == "newobj")
        {
            return translator.Construct((ConstructorInfo)callee, given);
        }
        if (actual is { IsValueType: false } && !callee.IsStatic)
        {
            (given[0], actual) = (translator.Load(given[0]), null);
        }
        if (step.Name == "callvirt" && given[0] is Data boxed)
        {
            // A captured interface holds a struct.
            Place copy = body.NewVariable(boxed.Type);
            body.Store(copy, boxed);
            (given[0], actual) = (copy with { IsReadOnly = true }, boxed.Type);
        }
        actual ??= step.Name == "callvirt" ? (given[0] as Captured)?.Sample?.GetType() : null;
        return translator.Invoke(callee is MethodInfo { IsVirtual: true } open && actual is not null
            ? Override(open, actual) : callee, given);
    }

    private static MethodInfo Override(MethodInfo declared, Type actual)
    {
        MethodInfo open = declared.IsGenericMethod ? declared.GetGenericMethodDefinition() : declared;
        MethodInfo found = open;
        if (open.DeclaringType!.IsInterface)
        {
            InterfaceMapping map = actual.GetInterfaceMap(open.DeclaringType);
            found = map.TargetMethods[Array.FindIndex(map.InterfaceMethods, open.HasSameMetadataDefinitionAs)];
        }
        else
        {
            found = actual.GetMethods(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic)
                .FirstOrDefault(
                    each => each.GetBaseDefinition().HasSameMetadataDefinitionAs(open.GetBaseDefinition()), found);
        }
        return declared.IsGenericMethod ? found.MakeGenericMethod(declared.GetGenericArguments()) : found;
    }
}
